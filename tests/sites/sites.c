#include "sites.h"

char *marked(const char *file, const char *mark)
{
    char *source = read_file(format(PROGRAMS "%s", file));
    char *found = strstr(source, format("mark: %s\n", mark));

    ck_assert_ptr_nonnull(found);
    *found = '\0';
    return format("%s:%zu)\n", file, count_of(source, "\n") + 1);
}

char *in_scratch(const char *command)
{
    char *folder = scratch_path(""), *lib = build_path("lib");
    struct outcome outcome = run("URLAST=%s FLAGS=\"-I$PWD/include -L%s -lurlast -Wl,-rpath,%s\"; "
                                 "cp -rn " PROGRAMS ". %s && cd %s && %s",
                                 URLAST, lib, lib, folder, folder, command);

    ck_assert_msg(outcome.status == 0, "exit %d: %.2000s", outcome.status, outcome.err);
    return outcome.err;
}

void need_program(const char *name)
{
    if (run("command -v %s", name).status != 0)
        skip_test(format("%s is not installed", name));
}

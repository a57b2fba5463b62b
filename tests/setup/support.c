#include "setup/support.h"

char *must_run(const char *command)
{
    struct outcome outcome = run("%s", command);

    ck_assert_msg(outcome.status == 0, "%.1000s: %.2000s", command, outcome.err);
    return outcome.out;
}

void need_program(const char *name)
{
    if (run("command -v %s", name).status != 0)
        skip_test(format("a test that needs %s on PATH", name));
}

static char *compare(const char *prefix, const char *settings, const char *command)
{
    struct outcome bare = run("%s env %s %s", prefix, settings, command);
    struct outcome watched =
        run("%s env %s %s run -- %s", prefix, settings, build_path("bin/urlast"), command);

    ck_assert_str_eq(watched.out, bare.out);
    ck_assert_int_eq(watched.status, bare.status);
    return watched.err;
}

char *watch(const char *settings, const char *command)
{
    return compare("", settings, command);
}

char *watch_on_machine(const char *preparation, const char *settings, const char *command)
{
    const char *script = scratch_path("machine.sh");

    write_file(script, format("set -e\n"
                              "mount -t tmpfs none /dev\n"
                              "mount -t tmpfs none /proc/driver\n"
                              "touch /dev/null\n"
                              "%s\n"
                              "exec setpriv --clear-groups --bounding-set=-all \"$@\"\n",
                              preparation));
    if (run("unshare -m sh %s true", script).status != 0)
        skip_test("a machine with other device nodes; it needs root, for a mount namespace");
    return compare(format("unshare -m sh %s", script), settings, command);
}

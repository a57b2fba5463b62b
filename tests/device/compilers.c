#include "compilers.h"

#include "support/suite.h"

#include <regex.h>

char *succeed(const char *command)
{
    struct outcome outcome = run("%s", command);

    ck_assert_msg(outcome.status == 0, "%s: %.1500s%.1500s", command, outcome.err, outcome.out);
    return outcome.out;
}

char *compile(const char *compiler, const char *kernel)
{
    char *output = scratch_path(kernel);

    SUCCEED("%s -Iinclude " KERNELS "%s.cl -o %s", compiler, kernel, output);
    return output;
}

static void assert_matches(const char *text, const char *pattern)
{
    regex_t regex;

    ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    ck_assert_msg(regexec(&regex, text, 0, NULL, 0) == 0, "no %s in %.3000s", pattern, text);
    regfree(&regex);
}

void assert_packed_for_vprintf(const char *ptx)
{
    /* char, float, int, long, string and short: promoted, and each at its own alignment. */
    static const struct {
        const char *offset;
        int bits;
    } stores[] = {{"", 32},      {"\\+8", 64},  {"\\+16", 32},
                  {"\\+24", 64}, {"\\+32", 64}, {"\\+40", 32}};

    for (size_t i = 0; i < COUNT(stores); i++)
        assert_matches(ptx, format("st\\.local\\.[buf]%d\\s+\\[%%rd[0-9]+%s\\]", stores[i].bits,
                                   stores[i].offset));
    assert_contains(ptx, "cvt.f64.f32");
    assert_matches(ptx, "call\\.uni \\(retval0\\),\\s+vprintf,");
    assert_lacks(ptx, " printf");
}

void assert_refuses_a_33rd_argument(const char *compiler)
{
    static const char *const calls[] = {"UR_PRINTF(MOST_ARGUMENTS, 5)",
                                        "UR_DEVICE_LOG(out, MOST_ARGUMENTS, (5), EIGHT(6))",
                                        "UR_DEVICE_ASSERT(out, 0, MOST_ARGUMENTS, whole + 1)"};

    for (size_t i = 0; i < COUNT(calls); i++) {
        write_file(scratch_path("refused.cl"),
                   format("#define EXTRA %s\n#include \"portable.cl\"\n", calls[i]));

        struct outcome outcome = run("%s -Iinclude -I" KERNELS " %s -o %s", compiler,
                                     scratch_path("refused.cl"), scratch_path("refused"));

        ck_assert_int_ne(outcome.status, 0);
        assert_contains(outcome.err, "urlast_takes_at_most_32_arguments");
    }
}

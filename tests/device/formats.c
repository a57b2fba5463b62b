/* Captured lines read as printf would have printed them. The macros run on the host here. */
#include "heard.h"
#include "support/suite.h"
#include "support/system.h"

#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <urlast/device/log.h>

/* Some formats here are wrong on purpose, and some are made at run time. */
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-extra-args"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

#define ASSERT_LINE(expected, ...) \
    (UR_DEVICE_LOG(log.buffer, __VA_ARGS__), assert_only_line(log, expected))
#define ASSERT_LIKE_PRINTF(...) ASSERT_LINE(format(__VA_ARGS__), __VA_ARGS__)

static void assert_only_line(struct host_log log, const char *expected)
{
    struct heard heard = host_log_drain(log);

    ck_assert_str_eq(heard.text, format("%s\n", expected));
    ck_assert_int_eq(heard.result, UR_RESULT_SUCCESS);
}

static void log_with_format(struct host_log log, const char *pattern, struct urlast_value value)
{
    urlast_log(log.buffer, UR_DEVICE_INFO, pattern, (uint32_t)strlen(pattern), &value, 1);
}

static uint64_t next_random(void)
{
    static uint64_t state = 1;

    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

/* Exact ties, near misses of a power of ten, ordinary floats and any bits at all. */
static double random_real(void)
{
    double value = pow(10, (double)(next_random() % 27) - 7);
    uint64_t bits = next_random();

    switch (next_random() % 4) {
    case 0:
        return ldexp((double)(bits % 100000), -(int)(next_random() % 24));
    case 1:
        return value * (1 - 5 * pow(10, -(double)(bits % 18)));
    case 2:
        return (float)(value * ((double)(bits >> 11) / 0x1p52 - 1));
    default:
        memcpy(&value, &bits, sizeof value);
        return value;
    }
}

static char *random_format(const char *ending)
{
    static const char *const flags[] = {"", "", "", "-", "0", "-0", "+", " ", "#", "0+"};
    const char *width = next_random() % 2 ? "" : format("%d", (int)(next_random() % 30) + 1);
    const char *precision = next_random() % 3 ? format(".%d", (int)(next_random() % 22)) : "";

    return format("%%%s%s%s%s", flags[next_random() % COUNT(flags)], width, precision, ending);
}

TEST(random_numbers_match_printf)
{
    static const char *const reals[] = {"f", "f", "g", "g", "e", "G", "a", "F"};
    static const char *const integers[] = {"ld", "li", "lu", "lx", "llX",
                                           "zo", "d",  "u",  "hd", "hhx"};
    struct host_log log = host_log_make(8 << 20);
    char *expected;
    size_t length;
    FILE *out = open_memstream(&expected, &length);

    for (int i = 0; i < 40000; i++) {
        const char *pattern = random_format(reals[next_random() % COUNT(reals)]);
        double real = random_real();

        log_with_format(log, format("%%%s %s", pattern, pattern), urlast_from(real));
        fprintf(out, format("%%%s %s\n", pattern, pattern), real);

        size_t kind = next_random() % COUNT(integers);
        long wide = (long)next_random() >> next_random() % 64;

        pattern = random_format(integers[kind]);
        log_with_format(log, pattern, kind < 6 ? urlast_from(wide) : urlast_from((int)wide));
        kind < 6 ? fprintf(out, pattern, wide) : fprintf(out, pattern, (int)wide);
        fputc('\n', out);
    }
    fclose(out);
    keep(expected);

    for (char *actual = host_log_drain(log).text; expected;) {
        const char *wanted = strsep(&expected, "\n"), *got = strsep(&actual, "\n");

        if (!got || strcmp(got, wanted) != 0)
            ck_abort_msg("got %s, and printf gives %s", got, wanted);
    }
}
END_TEST

TEST(extreme_values_match_printf)
{
    struct host_log log = host_log_make(4096);

    ASSERT_LIKE_PRINTF("%d %d %u %x %d", INT_MIN, INT_MAX, UINT_MAX, -1, UINT_MAX);
    ASSERT_LIKE_PRINTF("%ld %lu %lld %zu %d", LONG_MIN, ULONG_MAX, LLONG_MAX, SIZE_MAX, 0);
    ASSERT_LIKE_PRINTF("%f %g %f %g %05f %g", 0.0, 0.0, -0.0, -0.0, INFINITY, NAN);
    ASSERT_LIKE_PRINTF("%f %g %.1024f", DBL_MIN / 4, DBL_MIN / 4, -DBL_MAX);
    ASSERT_LIKE_PRINTF("%.0f %.0f %.0f %g %g", 0.5, 1.5, 2.5, 999999.5, 0.000099999949);
}
END_TEST

TEST(small_types_are_promoted)
{
    struct host_log log = host_log_make(4096);
    struct {
        unsigned field : 3;
    } bits = {5};

    ASSERT_LIKE_PRINTF("%c %d %u %d %d %f", 'a', (short)-2, (unsigned char)200, (bool)true,
                       bits.field, 0.1F);
}
END_TEST

TEST(text_and_star_widths_match_printf)
{
    struct host_log log = host_log_make(4096);

    ASSERT_LIKE_PRINTF("100%% plain");
    ASSERT_LIKE_PRINTF("[%s] [%-6s] [%6.2s] [%s] %%s [%3c]", "one", "two", "three", "", 'x');
    ASSERT_LIKE_PRINTF("[%*d] [%*d] [%.*f] [%.*f] [%*s]", 5, 1, -5, 2, 2, 0.125, -1, 0.5, 4, "s");
    ASSERT_LINE("one newline goes\n", "one newline goes\n\n");
    ASSERT_LINE("", "");
    ASSERT_LINE("a\\x00b (null)", "a%cb %s", 0, (const char *)NULL);
}
END_TEST

TEST(a_wide_argument_is_printed_whole)
{
    struct host_log log = host_log_make(4096);

    ASSERT_LINE("5000000000 -1", "%d %ld", (size_t)5000000000, -1);
}
END_TEST

TEST(a_char_pointer_is_read_only_for_percent_s)
{
    struct host_log log = host_log_make(4096);

    ASSERT_LINE("0x10 x 0x20 0x0", "%p %s %p %p", (char *)16, "x", (int *)32, NULL);
}
END_TEST

TEST(takes_32_arguments_and_evaluates_each_once)
{
    struct host_log log = host_log_make(4096);
    int calls = 0;

#define EIGHT(first) first, 2, 3, 4, 5, 6, 7, 8
#define FORMATS "%d%d%d%d%d%d%d%d"
    ASSERT_LINE("12345678923456789234567802345678", FORMATS FORMATS FORMATS FORMATS, EIGHT(++calls),
                EIGHT(9), EIGHT(9), EIGHT(0));
    ck_assert_int_eq(calls, 1);
}
END_TEST

TEST(long_strings_are_cut_on_a_character_and_say_so)
{
    struct host_log log = host_log_make(16384);
    const char *fits = repeat("x", 1024);

    ASSERT_LINE(fits, "%s", fits);
    ASSERT_LINE(format("x%s...|", repeat("é", 511)), "%s|", format("x%s", repeat("é", 600)));
    ASSERT_LINE(format("%s...|...|7", repeat("x", 4096 - 8 - 6 * 9 - 14)), "%s%s%s%s|%s|%d", fits,
                fits, fits, fits, fits, 7);
}
END_TEST

TEST(the_hosts_locale_does_not_change_the_point)
{
    struct host_log log = host_log_make(4096);

    setenv("LOCPATH", scratch_path(""), 1);
    run("localedef -i de_DE -f ISO-8859-1 %s", scratch_path("comma"));
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    ASSERT_LINE("1.5 1.5e+00", "%g %.1e", 1.5, 1.5);
    ck_assert_str_eq(format("%g", 1.5), "1,5");
}
END_TEST

static const struct {
    const char *format, *problem;
} wrong[] = {
    {"%n", "%n is not a conversion"},
    {"%hhn", "%hhn is not a conversion"},
    {"%1$d", "%1$ is not a conversion"},
    {"%v4d", "%v is not a conversion"},
    {"50%", "% is not a conversion"},
    {"%s", "%s needs a literal string"},
    {"%f", "%f needs a float"},
    {"%*d", "%*d needs an integer"},
    {"%1025d", "over 1024"},
    {"%.99999999999999999999d", "over 1024"},
};

TEST_EACH(a_wrong_format_is_an_error_and_loses_no_line, COUNT(wrong))
{
    struct host_log log = host_log_make(4096);
    int target = 7;

    log_with_format(log, wrong[_i].format, _i < 2 ? urlast_from(&target) : urlast_from(7));
    UR_DEVICE_LOG(log.buffer, "after");

    struct heard heard = host_log_drain(log);

    ck_assert_int_eq(heard.result, UR_RESULT_ERROR_INVALID_VALUE);
    assert_contains(heard.message, wrong[_i].problem);
    ck_assert_str_eq(heard.text, format("%s\nafter\n", wrong[_i].format));
    ck_assert_uint_eq(heard.counts.bad_records, 1);
    ck_assert_int_eq(target, 7);
}
END_TEST

static void print_on_the_host(void *unused)
{
    int calls = 0;

    (void)unused;
    UR_PRINTF("none\n");
    UR_PRINTF("%d %s %.1f\n", ++calls, "two", 3.0F);
    UR_PRINTF("%d\n", calls);
}

TEST(ur_printf_prints_on_the_host)
{
    ck_assert_str_eq(run_function(print_on_the_host, NULL).out, "none\n1 two 3.0\n1\n");
}
END_TEST

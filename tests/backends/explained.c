#include "backends/explained.h"

struct outcome run_watched(const char *environment, const char *options, const char *command)
{
    return run("%s %s run %s -- %s", environment, build_path("bin/urlast"), options, command);
}

static void assert_report(const char *report, char *wanted)
{
    const char *line = strsep(&wanted, ":");

    ck_assert_msg(count_of(report, "urlast: ") == 1, "%s: wanted one report, got: %.1500s", line,
                  report);
    wanted += strspn(wanted, " ");
    for (const char *part; (part = strsep(&wanted, "|"));)
        ck_assert_msg(*part == '!' ? !strstr(report, part + 1) : strstr(report, part) != NULL,
                      "%s: wanted \"%s\" in: %.1500s", line, part, report);
}

struct outcome assert_mistakes_explained(const char *environment, const char *command)
{
    struct outcome bare = run("%s %s", environment, command);
    struct outcome watched = run_watched(environment, "", command);
    char *rest = format("%s", watched.err);

    ck_assert_msg(bare.status == 0, "%s: %.2000s", command, bare.err);
    ck_assert_int_eq(watched.status, 0);
    ck_assert_str_eq(watched.out, bare.out);
    ck_assert_uint_gt(count_of(rest, "\nwant "), 0);
    for (char *wanted; (wanted = strstr(rest, "\nwant "));) {
        const char *report = rest;

        *wanted++ = '\0';
        rest = strchr(wanted, '\n');
        assert_report(report, format("%.*s", (int)(rest - wanted), wanted));
    }
    return watched;
}

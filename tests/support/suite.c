#include "suite.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300 };

static Suite *suite;
/* Check knows no skipped tests, so each one adds a line to this file and then passes. */
static const char *skips_path;

void suite_register(const TTest *test, int rounds)
{
    static const char *current_file;
    static TCase *current_case;
    const char *only = getenv("TEST");

    if (only && strcmp(only, test->name) != 0)
        return;
    if (!suite)
        suite = suite_create(program_invocation_name);
    if (!current_file || strcmp(current_file, test->file) != 0) {
        const char *name = basename(test->file);
        char *stem = strndup(name, strcspn(name, "."));

        current_file = test->file;
        current_case = tcase_create(keep(stem));
        tcase_set_timeout(current_case, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current_case);
    }
    tcase_add_loop_test(current_case, test, 0, rounds);
}

void suite_assert_contains(const char *text, const char *part, int wanted, const char *file,
                           int line)
{
    if (!text || (strstr(text, part) != NULL) != wanted)
        _ck_assert_failed(file, line, "text", "%s \"%.500s\" in: %.3000s",
                          wanted ? "no" : "unwanted", part, text ? text : "(null)");
}

void skip_test(const char *reason)
{
    int skips = open(skips_path, O_WRONLY | O_APPEND);

    if (skips < 0 || dprintf(skips, "skipped: %s\n", reason) < 0)
        ck_abort_msg("cannot record a skip in %s", skips_path);
    /* Not exit: a leak checker would object to what the unfinished test still holds. */
    _exit(EXIT_SUCCESS);
}

/* Not read_file, whose assertions work only inside a test. */
static const char *read_skips(void)
{
    FILE *file = fopen(skips_path, "r");
    char *text = NULL;
    size_t size = 0;

    if (!file)
        abort();

    ssize_t length = getdelim(&text, &size, '\0', file);

    fclose(file);
    keep(text);
    return length > 0 ? text : "";
}

int main(void)
{
    SRunner *runner = srunner_create(suite);

    skips_path = format("%s/skips", scratch_open());
    close(creat(skips_path, 0600));
    srunner_run_all(runner, CK_SILENT);

    const char *skips = read_skips();
    int ran = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    int skipped = (int)count_of(skips, "\n");

    scratch_close();
    if (failed > 0)
        srunner_print(runner, CK_NORMAL);
    if (ran == 0)
        puts("no test was chosen");
    /* run_suite.sh reads these lines. */
    printf("%s%d passed, %d failed, %d skipped\n", skips, ran - failed - skipped, failed, skipped);
    srunner_free(runner);
    return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

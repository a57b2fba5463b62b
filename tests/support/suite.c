#include "suite.h"

#include "system.h"

#include <errno.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 300 };

static Suite *suite;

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

int main(void)
{
    SRunner *runner = srunner_create(suite);

    scratch_open();
    srunner_run_all(runner, CK_ENV);
    scratch_close();

    int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;

    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The logger, through real failures. */
#include "fixture.h"

static void count_error(ur_logger_level_t level, const char *message, void *count)
{
    *(int *)count += level == UR_LOGGER_LEVEL_ERROR && strcmp(message, last_record()->message) == 0;
}

TEST_EACH(failed_build_reaches_the_file_the_callback_and_the_capture_once, COUNT(drivers))
{
    int errors = 0;
    char *text;

    setenv("URLAST_LOG_OPENCL", format("level:1;output:file,%s", scratch_path("log")), 1);
    start(drivers[_i]);
    urSetLoggerCallback(adapter, count_error, &errors, UR_LOGGER_LEVEL_WARN);
    urBeginLogCapture(UR_LOGGER_LEVEL_ERROR);
    UR_CHECK_CL(clBuildProgram(new_program("#error 100%s \033[2J\n"), 0, NULL, NULL, NULL, NULL));
    urEndLogCapture(&text);
    keep(text);

    const char *log = read_file(scratch_path("log"));

    ck_assert_int_eq(errors, 1);
    assert_contains(text, "opencl error: clBuildProgram: CL_BUILD_PROGRAM_FAILURE (-11): ");
    assert_contains(text, "100%s");
    assert_lacks(text, "\033");
    ck_assert_uint_eq(count_of(text, "\n"), count_of(text, "\n    ") + 1);
    ck_assert_str_eq(strchr(log, ' ') + 1, text);
}

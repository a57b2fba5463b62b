#include "fixture.h"

static ur_adapter_handle_t mock;

TEST(scopes_nest_each_with_its_level_and_the_sink_still_gets_its_lines)
{
    setenv("URLAST_LOG_MOCK", format("level:error;output:file,%s", scratch_path("log")), 1);
    mock = adapter_named("mock");
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_INFO));
    urLog(mock, UR_LOGGER_LEVEL_INFO, "outer");
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_DEBUG));
    urLog(NULL, UR_LOGGER_LEVEL_DEBUG, "fine");
    urLog(mock, UR_LOGGER_LEVEL_ERROR, "two\nlines\n");
    ck_assert_str_eq(captured(), "loader debug: fine\nmock error: two\n    lines\n");
    ck_assert_str_eq(captured(), "mock info: outer\nmock error: two\n    lines\n");
    ck_assert_str_eq(read_file(scratch_path("log")),
                     format("urlast[%d] mock error: two\n    lines\n", getpid()));
    assert_declined(urEndLogCapture(&(char *){NULL}), UR_RESULT_ERROR_INVALID_OPERATION,
                    "not capturing");
}

static void capture_own_lines(size_t index)
{
    ur_logger_level_t level;

    assert_ok(urGetLoggerLevel(mock, &level));
    ck_assert_int_eq(level, UR_LOGGER_LEVEL_QUIET);
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_INFO));
    for (int i = 0; i < 200; i++)
        urLog(mock, UR_LOGGER_LEVEL_INFO, "%zu", index);
    ck_assert_str_eq(captured(), repeat(format("mock info: %zu\n", index), 200));
    /* Left open: the thread's exit frees it. */
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_INFO));
}

TEST(no_other_threads_lines_get_in)
{
    mock = adapter_named("mock");
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_DEBUG));
    run_threads(4, capture_own_lines);
    ck_assert_str_eq(captured(), "");
}

TEST(nesting_has_a_limit)
{
    for (int i = 0; i < 256; i++)
        assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_QUIET));
    assert_declined(urBeginLogCapture(UR_LOGGER_LEVEL_INFO), UR_RESULT_ERROR_OUT_OF_RESOURCES,
                    "limit is 256");
    for (int i = 0; i < 256; i++)
        ck_assert_str_eq(captured(), "");
}

TEST(capture_past_its_size_limit_says_so)
{
    const char *text = repeat("x", 17 * MEBIBYTE);

    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_INFO));
    for (int i = 0; i < 5; i++)
        urLog(NULL, UR_LOGGER_LEVEL_INFO, "%s", text);

    const char *lines = captured();

    ck_assert_uint_eq(strlen(lines), 64 * MEBIBYTE);
    assert_contains(lines + 16 * MEBIBYTE - 100, "is over the limit of 16 MiB]\nloader info: xxx");
    assert_contains(lines + 64 * MEBIBYTE - 100, "is over the limit of 64 MiB]");
}

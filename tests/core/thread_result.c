/* Setting, wrapping and clearing with no platform at hand. */
#include "fixture.h"

#include <urlast/host.h>

static void assert_thread_last(ur_result_t result, const char *expected)
{
    const char *message;

    ck_assert_int_eq(urGetThreadLastResult(&message), result);
    ck_assert_str_eq(message, expected);
}

TEST(thread_result_needs_no_earlier_call_and_keeps_errno)
{
    const ur_record_t *record;

    errno = EDOM;
    urClearThreadLastResult();
    assert_ok(urWrapThreadLastResult("nothing"));
    assert_thread_last(UR_RESULT_SUCCESS, "");
    ck_assert_int_eq(urSetThreadLastResult(LOST, "pool %d: %m", 3), LOST);
    ck_assert_int_eq(urWrapThreadLastResult("layer %s", "one"), LOST);
    ck_assert_int_eq(errno, EDOM);
    assert_thread_last(LOST, format("layer one: pool 3: %s", strerror(EDOM)));
    assert_ok(urGetThreadLastRecord(&record));
    ck_assert_ptr_eq(record->platform, platform_of("host"));
    ck_assert_uint_eq(record->flags, UR_RECORD_NO_CODE);
}

TEST(only_the_newest_is_wrapped_and_clearing_uncovers_no_older_one)
{
    urSetThreadLastResult(LOST, "older");
    urSetLastResult(platform_of("mock"), UR_RESULT_ERROR_INVALID_SIZE, 7, "newer");
    ck_assert_int_eq(urWrapThreadLastResult("context"), UR_RESULT_ERROR_INVALID_SIZE);
    assert_last(platform_of("mock"), UR_RESULT_ERROR_INVALID_SIZE, "context: newer");
    assert_last(platform_of("host"), LOST, "older");
    urClearThreadLastResult();
    assert_thread_last(UR_RESULT_SUCCESS, "");
}

TEST(thread_result_may_quote_itself_or_have_no_message)
{
    const char *message;

    urSetThreadLastResult(LOST, "%s", repeat("x", 2000));
    urGetThreadLastResult(&message);
    urSetThreadLastResult(LOST, "<%s>", message);
    assert_thread_last(LOST, format("<%s>", repeat("x", 2000)));
    ck_assert_int_eq(urWrapThreadLastResult(NULL), UR_RESULT_ERROR_INVALID_NULL_POINTER);
    urSetThreadLastResult(LOST, NULL);
    assert_thread_last(LOST, "");
}

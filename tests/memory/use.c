/* How much the core allocates. Check's own assertions allocate, so the measured parts have none. */
#include "allocator.h"
#include "support/core.h"

#include <unistd.h>
#include <urlast/host.h>
#include <urlast/mock.h>

#define LOST UR_RESULT_ERROR_DEVICE_LOST

static ur_platform_handle_t mock, host;
static size_t measured;

static void ignore_line(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)level, (void)message, (void)user_data;
}

static void start(void)
{
    mock = platform_of("mock");
    host = platform_of("host");
    assert_ok(urSetLoggerCallback(NULL, ignore_line, NULL, UR_LOGGER_LEVEL_DEBUG));
}

static void never_fail(size_t index)
{
    const ur_record_t *record;
    const char *message;
    uint32_t count;

    urGetLastResult(mock, &message);
    urGetLastResult(made_up_platform(index), &message);
    urGetLastRecord(mock, &record);
    urGetThreadLastResult(&message);
    urGetHistory(urMarkHistory(), 1, &record, &count);
    urWrapLastResult(mock, "nothing %d", 1);
    urClearLastResult(mock);
    urCallMock(mock);
    UR_CHECK_ERRNO(getpid());
    urLog(NULL, UR_LOGGER_LEVEL_INFO, "line %d", 1);
    measured = allocations();
}

TEST(thread_that_never_fails_allocates_nothing)
{
    start();
    run_threads(1, never_fail);
    ck_assert_uint_eq(measured, 0);
}

TEST(short_messages_after_the_first_allocate_nothing)
{
    start();
    urSetLastResult(mock, LOST, 1, "first");

    size_t before = allocations();

    for (int i = 0; i < 1000; i++) {
        urMarkHistory();
        urSetLastResult(mock, LOST, 1, "literal");
        urSetLastResult(host, LOST, 1, "%255d", i);
        urWrapLastResult(mock, "layer %d", i);
        UR_CHECK_ERRNO(close(-1));
    }
    measured = allocations() - before;
    ck_assert_uint_eq(measured, 0);
}

static void fail_briefly(size_t index)
{
    urMarkHistory();
    urSetLastResult(mock, LOST, 1, "%2000zu", index);
    urSetLastResult(host, LOST, 1, "short");
    urBeginLogCapture(UR_LOGGER_LEVEL_ERROR);
}

TEST(hundred_thousand_short_lived_threads_leave_memory_flat)
{
    start();
    run_threads(10, fail_briefly);

    size_t before = live_bytes();

    for (int i = 0; i < 10000; i++)
        run_threads(10, fail_briefly);
    measured = live_bytes();
    ck_assert_uint_eq(measured, before);
}

TEST(platforms_and_callbacks_that_come_and_go_leave_memory_flat)
{
    ur_adapter_handle_t adapter = adapter_named("mock");
    size_t before = 0;

    start();
    for (uintptr_t i = 1; i < 200000; i++) {
        before = i == 10 ? live_bytes() : before;
        urAddMockPlatform(made_up_platform(i), "passing");
        urRemoveMockPlatform(made_up_platform(i));
        urSetLoggerCallback(adapter, ignore_line, &before, UR_LOGGER_LEVEL_INFO);
    }
    measured = live_bytes();
    ck_assert_uint_eq(measured, before);
}

TEST(one_thread_holds_a_bounded_amount_whatever_it_records)
{
    const char *text = repeat("x", 4 << 20);
    size_t before = live_bytes();

    mock = platform_of("mock");
    for (size_t i = 0; i < 300; i++) {
        urSetLastMessage(mock, LOST, 1, text, i * 7919 * 131 % (4 << 20));
        measured = live_bytes() - before > measured ? live_bytes() - before : measured;
    }
    ck_assert_uint_lt(measured, (4 + 1 + 2 + 1) << 20);
}

/* Where lines go, and what becomes of drops, assertions and damage. */
#include "heard.h"
#include "support/suite.h"
#include "support/system.h"

#include <errno.h>
#include <stdlib.h>
#include <urlast/device/log.h>

static uint64_t *records_of(struct host_log log)
{
    return (uint64_t *)(log.buffer + 1);
}

static void log_every_level(struct host_log log)
{
    UR_DEVICE_LOG_AT(log.buffer, UR_DEVICE_DEBUG, "zero");
    UR_DEVICE_LOG(log.buffer, "one %s", "%s%n");
    UR_DEVICE_LOG_AT(log.buffer, UR_DEVICE_WARN, "two");
    UR_DEVICE_LOG_AT(log.buffer, UR_DEVICE_ERROR, "three");
}

TEST(lines_reach_the_adapters_logger_at_their_level)
{
    struct host_log log = host_log_make(4096);
    struct heard heard;

    urSetLoggerCallback(log.adapter, heard_line, NULL, UR_LOGGER_LEVEL_INFO);
    log_every_level(log);
    heard_begin(&heard);
    heard_end(&heard, urDrainDeviceLog(log.platform, log.buffer, log.size, NULL, &heard.counts));
    ck_assert_str_eq(heard.text, "one %s%n\nwarn: two\nerror: three\n");
    ck_assert_uint_eq(heard.counts.lines, 4);
    ck_assert_uint_eq(heard.counts.unheard_lines, 1);
    ck_assert_int_eq(heard.result, UR_RESULT_SUCCESS);
    ck_assert_str_eq(heard.message, "");
}
END_TEST

static void drain_twice_unheard(void *unused)
{
    struct host_log log = host_log_make(4096);

    (void)unused;
    for (int i = 0; i < 2; i++) {
        log_every_level(log);
        urDrainDeviceLog(log.platform, log.buffer, log.size, NULL, NULL);
    }
}

TEST(a_silent_logger_is_announced_once)
{
    unsetenv("URLAST_LOG");

    struct outcome outcome = run_function(drain_twice_unheard, NULL);

    assert_contains(outcome.err, "not shown (4 so far): set URLAST_LOG=info");
    ck_assert_uint_eq(count_of(outcome.err, "\n"), 1);
}
END_TEST

TEST(a_drain_empties_the_log_and_keeps_an_earlier_error)
{
    struct host_log log = host_log_make(4096);

    urSetLastResult(log.platform, UR_RESULT_ERROR_DEVICE_LOST, 0, "earlier");
    log_every_level(log);
    ck_assert_str_eq(host_log_drain(log).text, "debug: zero\none %s%n\nwarn: two\nerror: three\n");

    struct heard heard = host_log_drain(log);

    ck_assert_str_eq(heard.text, "");
    ck_assert_str_eq(heard.message, "earlier");
}
END_TEST

static struct host_log shared_log;

static void log_lines_of_two_sizes(size_t thread)
{
    for (int i = 0; i < 5000; i++) {
        UR_DEVICE_LOG(shared_log.buffer, "short");
        UR_DEVICE_LOG(shared_log.buffer, "longer, from thread %zu", thread);
    }
}

TEST_EACH(kept_and_dropped_lines_add_up_at_any_size, 9)
{
    shared_log = host_log_make(_i ? 100000 + 7 * (size_t)_i : 0);
    run_threads(4, log_lines_of_two_sizes);

    struct heard heard = host_log_drain(shared_log);
    const ur_record_t *record;

    ck_assert_int_eq(heard.result, UR_RESULT_SUCCESS);
    ck_assert_uint_eq(heard.counts.lines + heard.counts.dropped_lines, 40000);
    ck_assert_uint_eq(count_of(heard.text, "short\n") + count_of(heard.text, "longer"),
                      heard.counts.lines);
    urGetLastRecord(shared_log.platform, &record);
    ck_assert_int_eq(record->severity, UR_SEVERITY_WARNING);
    assert_contains(record->message,
                    format("dropped lines: %zu,", (size_t)heard.counts.dropped_lines));
    assert_contains(heard.text, format("warn: %s\n", record->message));
}
END_TEST

TEST(counts_pass_32_bits_and_the_cursor_never_wraps)
{
    struct host_log log = host_log_make(16);

    log.buffer->dropped_lines.low = UINT32_MAX - 1;
    for (int i = 0; i < 6; i++)
        UR_DEVICE_LOG(log.buffer, "fits");
    ck_assert_uint_eq(log.buffer->cursor, 2);
    ck_assert_uint_eq(host_log_drain(log).counts.dropped_lines, (uint64_t)UINT32_MAX + 4);
}
END_TEST

TEST(the_first_failed_assertion_is_the_last_result_even_with_no_room)
{
    struct host_log log = host_log_make(0);
    const int line = __LINE__ + 4;
    const char *message;

    for (int i = 0; i < 6; i++)
        if (!UR_DEVICE_ASSERT(log.buffer, i % INT8_MAX < 3, "%s is %d", "i", i))
            UR_DEVICE_LOG(log.buffer, "dropped");

    struct heard heard = host_log_drain(log);

    ck_assert_int_eq(heard.result, UR_RESULT_ERROR_ADAPTER_SPECIFIC);
    ck_assert_int_eq(urGetLastResult(log.platform, &message), heard.result);
    ck_assert_str_eq(message, format("%s:%d: assertion `i %% INT8_MAX < 3` failed in work-item "
                                     "(0, 0, 0): i is 3 (the first of 3 failures)",
                                     __FILE__, line));
    ck_assert_uint_eq(heard.counts.dropped_lines, 3);
    ck_assert_int_eq(host_log_drain(log).result, UR_RESULT_SUCCESS);
}
END_TEST

TEST(an_assertion_needs_no_message_and_evaluates_one_only_on_failure)
{
    struct host_log log = host_log_make(0);
    int calls = 0;

    ck_assert_int_eq(UR_DEVICE_ASSERT(log.buffer, ++calls, "%d", calls += 10), 1);
    UR_DEVICE_ASSERT(log.buffer, calls != 1);
    ck_assert_str_eq(strchr(host_log_drain(log).message, ' '),
                     " assertion `calls != 1` failed in work-item (0, 0, 0)");
}
END_TEST

TEST(a_null_buffer_records_nothing)
{
    UR_DEVICE_LOG(NULL, "%d", 1);
    ck_assert_int_eq(UR_DEVICE_ASSERT(NULL, false), 0);
}
END_TEST

/* Each replaces a word of the middle record: its head, its string's length, or its types. */
static const struct {
    size_t word;
    uint64_t value;
} damage[] = {
    {0, 0},
    {0, UINT64_MAX},
    {0, URLAST_HEAD(1, 1, 2, 0)},
    {0, URLAST_HEAD(1, 1, 2, 400)},
    {0, URLAST_HEAD(1, 200, 2, 3)},
    {0, URLAST_HEAD(1, 1, 60000, 3)},
    {0, URLAST_HEAD(77, 1, 2, 3)},
    {0, URLAST_HEAD(URLAST_KIND_EVENT, 0, 0, 3)},
    {0, URLAST_HEAD(URLAST_KIND_END, 0, 0, 3)},
    {1, 1000},
    {1, UINT64_MAX - 3},
    {2, 0xff},
};

TEST_EACH(a_corrupt_record_is_an_error_and_its_neighbours_survive, COUNT(damage))
{
    struct host_log log = host_log_make(4096);

    UR_DEVICE_LOG(log.buffer, "before");
    UR_DEVICE_LOG(log.buffer, "%s", "lost");
    UR_DEVICE_LOG(log.buffer, "after");
    records_of(log)[2 + damage[_i].word] = damage[_i].value;

    struct heard heard = host_log_drain(log);

    ck_assert_int_eq(heard.result, UR_RESULT_ERROR_INVALID_VALUE);
    assert_contains(heard.message, "corrupt");
    ck_assert_str_eq(heard.text, "before\nafter\n");
    ck_assert_uint_eq(heard.counts.bad_records, 1);
}
END_TEST

TEST(a_corrupt_assertion_still_fails)
{
    struct host_log log = host_log_make(0);

    UR_DEVICE_ASSERT(log.buffer, false);
    log.buffer->assertion[0] = 0;

    struct heard heard = host_log_drain(log);

    ck_assert_int_eq(heard.result, UR_RESULT_ERROR_ADAPTER_SPECIFIC);
    ck_assert_str_eq(heard.message, "an assertion failed, and its record is corrupt");
}
END_TEST

TEST(a_copy_of_the_measured_bytes_is_enough_at_any_alignment)
{
    struct host_log log = host_log_make(4096), copy = log;

    UR_DEVICE_LOG(log.buffer, "line %d", 1);

    size_t used = urMeasureDeviceLog(log.buffer, log.size);
    char *memory = keep(malloc(used + 1));

    ck_assert_uint_eq(used, UR_DEVICE_LOG_HEADER_SIZE + 24);
    copy.buffer = memcpy(memory + 1, log.buffer, used);
    ck_assert_str_eq(host_log_drain(copy).text, "line 1\n");
    log.buffer->cursor = UINT32_MAX;
    ck_assert_uint_eq(urMeasureDeviceLog(log.buffer, log.size), log.size);
}
END_TEST

static void assert_refused(struct host_log log, ur_result_t result, const char *reason)
{
    struct heard heard = host_log_drain(log);

    ck_assert_int_eq(heard.result, result);
    assert_contains(heard.message, reason);
    ck_assert_uint_eq(heard.counts.lines, 0);
}

TEST(a_bad_call_says_why_and_loses_nothing)
{
    struct host_log log = host_log_make(4096), bad = log;

    UR_DEVICE_LOG(log.buffer, "kept");
    bad.size -= 8;
    assert_refused(bad, UR_RESULT_ERROR_INVALID_MEM_OBJECT, "as 8320 bytes, not 8312");
    bad.size = 100;
    assert_refused(bad, UR_RESULT_ERROR_INVALID_SIZE, "the size is 100 bytes");
    bad.buffer = NULL;
    assert_refused(bad, UR_RESULT_ERROR_INVALID_NULL_POINTER, "`memory` is NULL");
    bad = log;
    bad.buffer = keep(calloc(1, log.size));
    assert_refused(bad, UR_RESULT_ERROR_INVALID_MEM_OBJECT, "urInitDeviceLog did not make it");
    bad = log;
    bad.platform = (ur_platform_handle_t)&bad;
    assert_refused(bad, UR_RESULT_ERROR_INVALID_PLATFORM, "no adapter owns platform");
    ck_assert_int_eq(urInitDeviceLog(log.buffer, SIZE_MAX), UR_RESULT_ERROR_INVALID_SIZE);
    ck_assert_str_eq(host_log_drain(log).text, "kept\n");
}
END_TEST

static void set_errno(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)level, (void)message, (void)user_data;
    errno = EIO;
}

TEST(errno_is_kept)
{
    struct host_log log = host_log_make(4096);
    ur_device_trace_t *trace;

    UR_DEVICE_LOG(log.buffer, "line");
    errno = EDOM;
    urDrainDeviceLog(log.platform, log.buffer, log.size,
                     &(ur_device_sinks_t){.callback = set_errno}, NULL);
    urOpenDeviceTrace("/", &trace);

    int after = errno;

    ck_assert_int_eq(after, EDOM);
}
END_TEST

TEST(opencl_is_no_load_time_dependency)
{
    ur_opencl_log_t *log;
    const char *message;

    ck_assert_int_eq(urCreateOpenCLLog((struct _cl_command_queue *)&log, 0, &log),
                     UR_RESULT_ERROR_UNINITIALIZED);
    urGetThreadLastResult(&message);
    assert_contains(message, "no library in this process has cl");
}
END_TEST

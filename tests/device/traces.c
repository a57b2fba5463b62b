/* The trace file, from events written by hand. */
#include "heard.h"
#include "support/suite.h"
#include "support/system.h"
#include "trace_file.h"

#include <signal.h>
#include <sys/resource.h>
#include <urlast/device/log.h>

static struct host_log traced_log(size_t events)
{
    struct host_log log = host_log_make(events * URLAST_EVENT_WORDS * sizeof(uint64_t));

    ck_assert_int_eq(urOpenDeviceTrace(scratch_path("trace.json"), &log.trace), UR_RESULT_SUCCESS);
    return log;
}

static void add_event(struct host_log log, unsigned event, uint64_t group, uint64_t operand,
                      uint64_t detail)
{
    const uint64_t words[URLAST_EVENT_WORDS] = {
        URLAST_HEAD(URLAST_KIND_EVENT, event, 0, URLAST_EVENT_WORDS),
        0,
        group,
        0,
        7,
        operand,
        detail};
    void *record = urlast_reserve(log.buffer, URLAST_EVENT_WORDS, &log.buffer->dropped_events);

    if (record)
        memcpy(record, words, sizeof words);
}

static char *finish(struct host_log log)
{
    ck_assert_int_eq(host_log_drain(log).result, UR_RESULT_SUCCESS);
    ck_assert_int_eq(urCloseDeviceTrace(log.trace), UR_RESULT_SUCCESS);
    return trace_file_summary(scratch_path("trace.json"));
}

TEST(each_work_group_has_a_track_and_each_launch_a_span)
{
    struct host_log log = traced_log(8);

    add_event(log, URLAST_EVENT_WI_START, 0, 0, 1);
    add_event(log, URLAST_EVENT_ATOMIC_OP_START, 1, UINT64_MAX, UINT64_C(3) << 32 | 2);
    add_event(log, URLAST_EVENT_WI_FINISH, 0, 0, 0);
    add_event(log, URLAST_EVENT_WG_LOCAL_RANGE, 0, 16, 64);
    ck_assert_str_eq(
        finish(log),
        "work-group (0, 0, 0): B\n"
        "work-group (0, 0, 0): X wi_start {\"wi_id\":7,\"wg_size\":1}\n"
        "work-group (0, 1, 0): B\n"
        "work-group (0, 1, 0): X atomic_op_start {\"wi_id\":7,\"object\":\"0xffffffffffffffff\","
        "\"op_type\":\"update\",\"mem_order\":\"acquire_release\"}\n"
        "work-group (0, 0, 0): X wi_finish {\"wi_id\":7}\n"
        "work-group (0, 0, 0): E\n"
        "work-group (0, 0, 0): B\n"
        "work-group (0, 0, 0): X wg_local_range {\"wi_id\":7,\"ptr\":\"0x10\",\"size\":64}\n"
        "work-group (0, 1, 0): E\n"
        "work-group (0, 0, 0): E\n");
}
END_TEST

TEST(drains_add_to_one_trace_and_mark_their_drops)
{
    struct host_log log = traced_log(2);

    for (int i = 0; i < 5; i++)
        add_event(log, URLAST_EVENT_WG_BARRIER, 0, 0, 0);

    ur_device_counts_t counts = host_log_drain(log).counts;

    ck_assert_uint_eq(counts.events, 2);
    ck_assert_uint_eq(counts.dropped_events, 3);
    add_event(log, URLAST_EVENT_WG_BARRIER, 0, 0, 0);

    const char *summary = finish(log);

    ck_assert_uint_eq(count_of(summary, "X wg_barrier"), 3);
    assert_contains(summary, "E\nall: i events dropped {\"count\":3}\nwork-group (0, 0, 0): B");
}
END_TEST

TEST(an_empty_trace_is_valid)
{
    ck_assert_str_eq(finish(traced_log(0)), "");
}
END_TEST

TEST(a_trace_that_cannot_be_made_names_the_cause)
{
    ur_device_trace_t *trace;
    const char *message, *path = scratch_path("missing/trace.json");

    ck_assert_int_eq(urOpenDeviceTrace(path, &trace), UR_RESULT_ERROR_OUT_OF_RESOURCES);
    ck_assert_ptr_null(trace);
    urGetThreadLastResult(&message);
    ck_assert_str_eq(message, format("cannot write the trace %s: No such file or directory", path));
}
END_TEST

TEST(a_failed_write_fails_the_drain_and_the_close)
{
    struct host_log log = traced_log(10000);

    for (int i = 0; i < 10000; i++)
        add_event(log, URLAST_EVENT_WG_BARRIER, 0, 0, 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){65536, 65536});

    struct heard heard = host_log_drain(log);

    ck_assert_int_eq(heard.result, UR_RESULT_ERROR_OUT_OF_RESOURCES);
    assert_contains(heard.message, "File too large");
    ck_assert_int_eq(urCloseDeviceTrace(log.trace), UR_RESULT_ERROR_OUT_OF_RESOURCES);
}
END_TEST

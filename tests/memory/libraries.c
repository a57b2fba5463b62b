/* The libraries around the core with no memory. */
#include "trial.h"

#include <stdlib.h>
#include <urlast/device.h>
#include <urlast/device/log.h>
#include <urlast/mock.h>
#include <urlast/testing.h>

static ur_platform_handle_t mock;

static void inject_and_match(void)
{
    bool injecting = urInjectFailures("mock:urCallMock@1=MOCK_DEVICE_LOST; mock:urCallMock@9") ==
                     UR_RESULT_SUCCESS;

    require(injecting || *urGetTestingError());
    require(urCallMock(mock) == (injecting ? UR_RESULT_ERROR_DEVICE_LOST : UR_RESULT_SUCCESS));
    require(urMatchNative(mock, 9003) == injecting || urMatchResult(mock, NO_MEMORY));
    require(!urMatchMessage(mock, "never said") && *urGetTestingError());
    urInjectFailures(NULL);
}

TEST(testing_library_survives_each_failed_allocation)
{
    mock = platform_of("mock");
    fail_each_allocation(inject_and_match);
}

static void count_line(ur_logger_level_t level, const char *message, void *count)
{
    *(int *)count += level == UR_LOGGER_LEVEL_INFO && strcmp(message, "half is 0.5") == 0;
}

static void add_event(ur_device_log_t *log, uint64_t group)
{
    const uint64_t words[URLAST_EVENT_WORDS] = {
        URLAST_HEAD(URLAST_KIND_EVENT, 0, 0, URLAST_EVENT_WORDS), 0, group};

    memcpy(urlast_reserve(log, URLAST_EVENT_WORDS, &log->dropped_events), words, sizeof words);
}

static void log_and_trace(void)
{
    static uint64_t memory[2048];
    ur_device_log_t *log = (ur_device_log_t *)memory;
    int lines = 0;
    ur_device_sinks_t sinks = {count_line, &lines, NULL};
    const char *message;

    urOpenDeviceTrace("/dev/null", &sinks.trace);
    require(urInitDeviceLog(log, sizeof memory) == UR_RESULT_SUCCESS);
    UR_DEVICE_LOG(log, "half is %g", 0.5);
    add_event(log, 1);
    add_event(log, 2);
    UR_DEVICE_ASSERT(log, lines == 7, "lines is %d", lines);

    ur_result_t result = urDrainDeviceLog(mock, log, sizeof memory, &sinks, NULL);

    require(result != UR_RESULT_SUCCESS && (urGetLastResult(mock, &message) == result ||
                                            urGetLastResult(mock, &message) == NO_MEMORY));
    /* Either the line arrived, or it is still in the log. */
    require(lines == 1 || (result == NO_MEMORY &&
                           urMeasureDeviceLog(log, sizeof memory) > UR_DEVICE_LOG_HEADER_SIZE));
    urCloseDeviceTrace(sinks.trace);
}

TEST(device_library_survives_each_failed_allocation)
{
    mock = platform_of("mock");
    platform_of("host");
    fail_each_allocation(log_and_trace);
}

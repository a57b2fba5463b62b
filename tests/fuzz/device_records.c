/* Drains a log whose contents are the input. A first byte picks which counters are set, and the
 * rest serves both as the records and as the failed assertion. */
#include <stdlib.h>
#include <string.h>
#include <urlast/device.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void count_line(ur_logger_level_t level, const char *message, void *lines)
{
    if (level > UR_LOGGER_LEVEL_ERROR || strlen(message) > 65536)
        abort();
    ++*(uint64_t *)lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size-- == 0)
        return 0;

    const uint8_t choices = *data++;
    const size_t log_size = UR_DEVICE_LOG_HEADER_SIZE + size;
    ur_device_log_t *log = malloc(log_size);
    uint64_t lines = 0;
    ur_device_sinks_t sinks = {count_line, &lines, NULL};
    ur_device_counts_t counts;
    ur_adapter_handle_t mock;
    ur_platform_handle_t platform;

    if (urInitDeviceLog(log, log_size) || urFindAdapter("mock", &mock) ||
        urGetPlatforms(mock, 1, &platform, NULL) ||
        (choices & 8 && urOpenDeviceTrace("/dev/null", &sinks.trace)))
        abort();
    memcpy(log + 1, data, size);
    memcpy(log->assertion, data, size < sizeof log->assertion ? size : sizeof log->assertion);
    log->cursor = UINT32_MAX;
    log->dropped_events.high = choices & 1;
    log->failed_assertions.low = choices >> 1 & 3;

    ur_result_t result = urDrainDeviceLog(platform, log, log_size, &sinks, &counts);

    /* The notice of drops is a line to the callback too. */
    if (lines != counts.lines + (choices & 1) ||
        (result == UR_RESULT_SUCCESS) != (!counts.bad_records && !counts.failed_assertions) ||
        urMeasureDeviceLog(log, log_size) != UR_DEVICE_LOG_HEADER_SIZE ||
        urCloseDeviceTrace(sinks.trace))
        abort();
    free(log);
    return 0;
}

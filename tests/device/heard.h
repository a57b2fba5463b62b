/* What a drain delivered, for the tests to look at. */
#ifndef TESTS_DEVICE_HEARD_H
#define TESTS_DEVICE_HEARD_H

#include <urlast/device.h>

struct heard {
    ur_result_t result;
    ur_device_counts_t counts;
    char *text; /* each line and a newline; one that is not at info level starts "LEVEL: " */
    const char *message; /* this thread's last, in any adapter */
};

/* Between these two, heard_line collects into `*heard`. */
void heard_begin(struct heard *heard);
void heard_line(ur_logger_level_t level, const char *message, void *unused);
struct heard heard_end(struct heard *heard, ur_result_t result);

/* A log in host memory, on the mock platform. */
struct host_log {
    ur_device_log_t *buffer;
    size_t size;
    ur_platform_handle_t platform;
    ur_adapter_handle_t adapter;
    ur_device_trace_t *trace;
};

struct host_log host_log_make(size_t record_bytes);
struct heard host_log_drain(struct host_log log);

/* For output whose order the device does not promise. */
char *sorted_lines(const char *text);

#endif

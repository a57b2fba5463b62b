/* Draining, for callers that hold a log's header and its records apart. */
#ifndef DEVICE_DRAIN_H
#define DEVICE_DRAIN_H

#include <urlast/device.h>

/* Fails, in the name of `call`, if a log cannot have this size. */
ur_result_t drain_check_size(ur_platform_handle_t platform, const char *call, size_t size);

/* urDrainDeviceLog. `records` has the `used` bytes that follow the header. */
ur_result_t drain_log(ur_platform_handle_t platform, void *header, const void *records, size_t used,
                      size_t size, const ur_device_sinks_t *sinks, ur_device_counts_t *counts);

#endif

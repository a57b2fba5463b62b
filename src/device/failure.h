/* How this library reports its own failures. */
#ifndef DEVICE_FAILURE_H
#define DEVICE_FAILURE_H

#include "base/base.h"

/* For failures that concern no platform. */
ur_platform_handle_t failure_host(void);

#define FAIL(platform, result, ...) \
    (urSetLastResult(platform, result, 0, __VA_ARGS__), (ur_result_t)(result))
#define FAIL_NULL(platform, name) \
    FAIL(platform, UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: `%s` is NULL", __func__, name)

#endif

/* How this library reports its own failures. */
#ifndef DEVICE_FAILURE_H
#define DEVICE_FAILURE_H

#include <errno.h>
#include <urlast/urlast.h>

/* For failures that concern no platform. */
ur_platform_handle_t failure_host(void);

#define FAIL(platform, result, ...) \
    (urSetLastResult(platform, result, 0, __VA_ARGS__), (ur_result_t)(result))
#define FAIL_NULL(platform, name) \
    FAIL(platform, UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: `%s` is NULL", __func__, name)

static inline void failure_restore_errno(const int *saved)
{
    errno = *saved;
}

/* Restores errno when the enclosing function returns. */
#define KEEP_ERRNO \
    __attribute__((cleanup(failure_restore_errno), unused)) const int kept_errno = errno

#endif

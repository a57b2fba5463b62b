/* As much of a Unified Runtime loader as the bridge uses, over the real OpenCL. It has one adapter,
 * whose last error and log a test drives. RUNTIME_BACKEND changes the kind that the adapter claims.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/urlast.h>

#define DEFINE(name, ...) \
    URLAST_API ur_result_t name(__VA_ARGS__); \
    ur_result_t name(__VA_ARGS__)

static char the_adapter;
static cl_platform_id natives[1];
static _Thread_local const char *last_message = "";
static _Thread_local int32_t last_code;
static ur_logger_callback_t log_callback;
static ur_logger_level_t log_level;

static ur_result_t list_one(uint32_t capacity, void *list, uint32_t *count, void *handle)
{
    if (capacity)
        memcpy(list, &handle, sizeof handle);
    if (count)
        *count = 1;
    return UR_RESULT_SUCCESS;
}

DEFINE(urLoaderInit, uint32_t flags, void *config)
{
    return flags || config ? UR_RESULT_ERROR_INVALID_VALUE : UR_RESULT_SUCCESS;
}

DEFINE(urAdapterGet, uint32_t capacity, void *adapters, uint32_t *count)
{
    return list_one(capacity, adapters, count, &the_adapter);
}

DEFINE(urAdapterGetInfo, void *adapter, int name, size_t size, uint32_t *backend, size_t *size_out)
{
    (void)adapter, (void)name, (void)size, (void)size_out;
    const char *kind = getenv("RUNTIME_BACKEND");

    *backend = kind ? (uint32_t)strtoul(kind, NULL, 0) : 2 /* OpenCL */;
    return UR_RESULT_SUCCESS;
}

DEFINE(urPlatformGet, void *adapter, uint32_t capacity, void *platforms, uint32_t *count)
{
    (void)adapter;
    if (!natives[0] && clGetPlatformIDs(1, natives, NULL) != CL_SUCCESS)
        return UR_RESULT_ERROR_UNINITIALIZED;
    /* A probe that fails harmlessly, as the real one's do. */
    clGetDeviceIDs(natives[0], CL_DEVICE_TYPE_CUSTOM, 0, NULL, &(cl_uint){0});
    return list_one(capacity, platforms, count, natives);
}

DEFINE(urPlatformGetInfo, cl_platform_id *platform, int name, size_t size, void *value,
       size_t *size_out)
{
    (void)name;
    return clGetPlatformInfo(*platform, CL_PLATFORM_NAME, size, value, size_out)
               ? UR_RESULT_ERROR_UNKNOWN
               : UR_RESULT_SUCCESS;
}

DEFINE(urPlatformGetNativeHandle, cl_platform_id *platform, cl_platform_id *native)
{
    *native = *platform;
    return UR_RESULT_SUCCESS;
}

DEFINE(urAdapterGetLastError, void *adapter, const char **message, int32_t *code)
{
    (void)adapter;
    *message = last_message;
    *code = last_code;
    return UR_RESULT_SUCCESS;
}

DEFINE(urAdapterSetLoggerCallback, void *adapter, ur_logger_callback_t callback, void *user_data,
       ur_logger_level_t level)
{
    (void)adapter, (void)user_data;
    log_callback = callback;
    log_level = level;
    return UR_RESULT_SUCCESS;
}

DEFINE(set_runtime_error, int32_t code, const char *message)
{
    last_code = code;
    last_message = message;
    if (log_callback && log_level <= UR_LOGGER_LEVEL_WARN)
        log_callback(UR_LOGGER_LEVEL_WARN, message, NULL);
    return UR_RESULT_ERROR_ADAPTER_SPECIFIC;
}

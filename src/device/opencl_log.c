/* A log in an OpenCL buffer. */
#include "opencl_log.h"

#include "drain.h"
#include "failure.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/check.h>

enum { USUAL_SIZE = 16 << 20 };

bool opencl_succeeded(ur_opencl_log_t *log, const char *call, cl_int status)
{
    if (status != CL_SUCCESS && log->result == UR_RESULT_SUCCESS)
        log->result = urRecordCheck(&(ur_check_site_t){"opencl", NULL, call, "", 0}, status, NULL);
    return status == CL_SUCCESS;
}

/* The caller has a queue, so OpenCL is loaded. Its global symbols come first, as they do for the
 * caller: Oclgrind, for one, is preloaded over the library. */
static ur_result_t find_calls(ur_opencl_log_t *log)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD);
    const char *missing = NULL;

#define FIND(name) \
    log->name = dlsym(RTLD_DEFAULT, #name); \
    if (!log->name && !(library && (log->name = dlsym(library, #name)))) \
        missing = #name;
    OPENCL_FOR_EACH_CALL(FIND)

    if (library)
        dlclose(library);
    dlerror();
    if (missing)
        return FAIL(failure_host(), UR_RESULT_ERROR_UNINITIALIZED,
                    "urCreateOpenCLLog: no library in this process has %s", missing);
    return UR_RESULT_SUCCESS;
}

static ur_result_t make_platform_known(ur_platform_handle_t platform)
{
    ur_adapter_handle_t adapter;
    const ur_record_t *record;

    /* A query, because it logs no error for a platform that is not known yet. */
    if (urGetLastRecord(platform, &record) == UR_RESULT_SUCCESS)
        return UR_RESULT_SUCCESS;

    ur_result_t result = urFindAdapter("opencl", &adapter);

    if (result == UR_RESULT_SUCCESS)
        result = urGetPlatforms(adapter, 0, NULL, &(uint32_t){0});
    if (result == UR_RESULT_SUCCESS)
        result = urGetPlatformAdapter(platform, &adapter);
    if (result != UR_RESULT_SUCCESS)
        return FAIL(failure_host(), result, "urCreateOpenCLLog: %s", urGetLoaderError());
    return result;
}

/* A device older than OpenCL 2.0 refuses the query, and a hook would record that as a failure. */
static bool has_shared_memory(const ur_opencl_log_t *log, cl_device_id device)
{
    char version[1024] = "";
    cl_device_svm_capabilities capabilities = 0;

    log->clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    if (strncmp(version, "OpenCL 1.", 9) != 0)
        log->clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities,
                             NULL);
    return capabilities != 0;
}

/* The ITT collector keeps the log's address between launches, which OpenCL allows only for shared
 * virtual memory. */
static bool allocate(ur_opencl_log_t *log, cl_device_id device)
{
    cl_int status;

    if (has_shared_memory(log, device))
        log->shared = log->clSVMAlloc(log->context, CL_MEM_READ_WRITE, log->size, 0);
    log->buffer = log->clCreateBuffer(log->context, log->shared ? CL_MEM_USE_HOST_PTR : 0,
                                      log->size, log->shared, &status);

    char *end = stpcpy(log->build_options, "-DURLAST_ITT_COLLECT ");

    if (log->shared)
        sprintf(end, "-DURLAST_ITT_LOG_ADDRESS=0x%" PRIxPTR "UL", (uintptr_t)log->shared);
    else
        stpcpy(end, "-cl-std=CL2.0");
    return opencl_succeeded(log, "clCreateBuffer()", status);
}

static void *map(ur_opencl_log_t *log, cl_map_flags flags, size_t offset, size_t size)
{
    cl_int status;
    void *mapped = log->clEnqueueMapBuffer(log->queue, log->buffer, CL_TRUE, flags, offset, size, 0,
                                           NULL, NULL, &status);

    return opencl_succeeded(log, "clEnqueueMapBuffer()", status) ? mapped : NULL;
}

ur_device_log_t *opencl_map_header(ur_opencl_log_t *log)
{
    /* The queue may run out of order. */
    if (!OPENCL_CALL(log, clEnqueueBarrierWithWaitList, log->queue, 0, NULL, NULL))
        return NULL;
    return map(log, CL_MAP_READ | CL_MAP_WRITE, 0, UR_DEVICE_LOG_HEADER_SIZE);
}

bool opencl_unmap(ur_opencl_log_t *log, void *mapped)
{
    return mapped &&
           OPENCL_CALL(log, clEnqueueUnmapMemObject, log->queue, log->buffer, mapped, 0, NULL,
                       NULL) &&
           OPENCL_CALL(log, clFinish, log->queue);
}

static ur_result_t set_up(ur_opencl_log_t *log, cl_command_queue queue)
{
    cl_device_id device;

    if (!OPENCL_CALL(log, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof log->context,
                     &log->context, NULL) ||
        !OPENCL_CALL(log, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof device, &device,
                     NULL) ||
        !OPENCL_CALL(log, clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof log->platform,
                     &log->platform, NULL))
        return log->result;

    ur_result_t result = make_platform_known(log->platform);

    if (result == UR_RESULT_SUCCESS)
        result = drain_check_size(log->platform, "urCreateOpenCLLog", log->size);
    if (result != UR_RESULT_SUCCESS)
        return result;
    if (!OPENCL_CALL(log, clRetainCommandQueue, queue))
        return log->result;
    log->queue = queue;

    void *header = allocate(log, device) ? opencl_map_header(log) : NULL;

    if (header)
        urInitDeviceLog(header, log->size);
    opencl_unmap(log, header);
    return log->result;
}

ur_result_t urCreateOpenCLLog(cl_command_queue queue, size_t size, ur_opencl_log_t **log)
{
    KEEP_ERRNO;

    if (log)
        *log = NULL;
    if (!queue || !log)
        return FAIL_NULL(failure_host(), queue ? "log" : "queue");

    ur_opencl_log_t *made = calloc(1, sizeof *made);

    if (!made)
        return FAIL(failure_host(), UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
                    "no memory for a device log");
    made->size = size ? size : USUAL_SIZE;

    ur_result_t result = find_calls(made);

    if (result == UR_RESULT_SUCCESS)
        result = set_up(made, queue);
    if (result == UR_RESULT_SUCCESS)
        *log = made;
    else
        urReleaseOpenCLLog(made);
    return result;
}

ur_result_t urSetOpenCLLogArgument(ur_opencl_log_t *log, cl_kernel kernel, uint32_t index)
{
    KEEP_ERRNO;

    if (!log)
        return FAIL_NULL(failure_host(), "log");
    log->result = UR_RESULT_SUCCESS;
    OPENCL_CALL(log, clSetKernelArg, kernel, index, sizeof log->buffer, &log->buffer);
    return log->result;
}

ur_result_t urDrainOpenCLLog(ur_opencl_log_t *log, const ur_device_sinks_t *sinks,
                             ur_device_counts_t *counts)
{
    KEEP_ERRNO;

    if (counts)
        *counts = (ur_device_counts_t){0};
    if (!log)
        return FAIL_NULL(failure_host(), "log");
    log->result = UR_RESULT_SUCCESS;

    /* Only what was written is mapped, which on a discrete device is what gets copied. */
    ur_device_log_t *header = opencl_map_header(log);
    size_t used = header ? urMeasureDeviceLog(header, log->size) - sizeof *header : 0;
    void *records = used ? map(log, CL_MAP_READ, sizeof *header, used) : NULL;

    if (log->result == UR_RESULT_SUCCESS) {
        log->result = drain_log(log->platform, header, records, used, log->size, sinks, counts);
        /* A kernel must not go on to trust a header that was overwritten. */
        if (log->result == UR_RESULT_ERROR_INVALID_MEM_OBJECT)
            urInitDeviceLog(header, log->size);
    }
    if (records)
        OPENCL_CALL(log, clEnqueueUnmapMemObject, log->queue, log->buffer, records, 0, NULL, NULL);
    opencl_unmap(log, header);
    return log->result;
}

void urReleaseOpenCLLog(ur_opencl_log_t *log)
{
    KEEP_ERRNO;

    if (log && log->queue) {
        /* Unlike a buffer, shared memory is freed at once, even if a kernel is using it. */
        log->clFinish(log->queue);
        if (log->buffer)
            log->clReleaseMemObject(log->buffer);
        if (log->shared)
            log->clSVMFree(log->context, log->shared);
        log->clReleaseCommandQueue(log->queue);
    }
    free(log);
}

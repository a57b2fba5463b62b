/* Binds the ITT collector of an OpenCL program to a log, with the two kernels in collector.cl. */
#include "failure.h"
#include "opencl_log.h"

const char *urGetIttBuildOptions(const ur_opencl_log_t *log)
{
    return log ? log->build_options : "";
}

/* Tells the runtime that the kernel reaches the log though no argument points there. */
static bool declare_use(ur_opencl_log_t *log, cl_kernel kernel)
{
    return !log->shared ||
           OPENCL_CALL(log, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                       sizeof log->shared, &log->shared);
}

static bool pass_address(ur_opencl_log_t *log, cl_kernel kernel)
{
    if (log->shared)
        return OPENCL_CALL(log, clSetKernelArgSVMPointer, kernel, 0, log->shared);
    return OPENCL_CALL(log, clSetKernelArg, kernel, 0, sizeof log->buffer, &log->buffer);
}

static bool run_once(ur_opencl_log_t *log, cl_program program, const char *name,
                     bool (*prepare)(ur_opencl_log_t *, cl_kernel))
{
    const size_t one = 1;
    cl_int status;
    cl_kernel kernel = log->clCreateKernel(program, name, &status);

    if (status == CL_INVALID_KERNEL_NAME)
        log->result = FAIL(log->platform, UR_RESULT_ERROR_INVALID_PROGRAM,
                           "the program has no ITT collector: link itt-collector in place of "
                           "itt-stubs, or build urGetIttSource with urGetIttBuildOptions");
    if (!opencl_succeeded(log, "clCreateKernel()", status))
        return false;

    bool ran = prepare(log, kernel) &&
               OPENCL_CALL(log, clEnqueueNDRangeKernel, log->queue, kernel, 1, NULL, &one, &one, 0,
                           NULL, NULL) &&
               OPENCL_CALL(log, clFinish, log->queue);

    log->clReleaseKernel(kernel);
    return ran;
}

static bool forget_last_probe(ur_opencl_log_t *log)
{
    ur_device_log_t *header = opencl_map_header(log);

    if (header)
        header->probed = 0;
    return opencl_unmap(log, header);
}

ur_result_t urBindIttCollector(ur_opencl_log_t *log, cl_kernel kernel)
{
    KEEP_ERRNO;
    cl_program program;

    if (!log)
        return FAIL_NULL(failure_host(), "log");
    log->result = UR_RESULT_SUCCESS;
    if (!OPENCL_CALL(log, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof program, &program,
                     NULL) ||
        !forget_last_probe(log) || !run_once(log, program, "urlast_itt_bind", pass_address) ||
        !run_once(log, program, "urlast_itt_probe", declare_use) || !declare_use(log, kernel))
        return log->result;

    ur_device_log_t *header = opencl_map_header(log);

    if (header)
        log->result = urCheckIttCollector(log->platform, header);
    opencl_unmap(log, header);
    return log->result;
}

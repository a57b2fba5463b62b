/* A user's own OpenCL layer, which notes each finish, and each buffer that could not be made. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>

static const cl_icd_dispatch *next;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    cl_mem buffer = next->clCreateBuffer(context, flags, size, host, code);

    if (!buffer)
        fputs("layer: no buffer\n", stderr);
    return buffer;
}

static cl_int finish(cl_command_queue queue)
{
    fputs("layer: finish\n", stderr);
    return next->clFinish(queue);
}

__attribute__((visibility("default"))) cl_int clGetLayerInfo(cl_layer_info param_name,
                                                             size_t param_value_size,
                                                             void *param_value,
                                                             size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

__attribute__((visibility("default"))) cl_int
clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
            const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch table = {.clCreateBuffer = create_buffer, .clFinish = finish};

    (void)num_entries;
    next = target_dispatch;
    *num_entries_ret = sizeof table / sizeof(void *);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}

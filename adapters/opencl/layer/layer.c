/* The entry points that an ICD loader looks for, and the table of wrappers that it gets. */
#include "layer.h"

#include "common/environment.h"
#include "core_calls.h"
#include "wrapper.h"

#include <errno.h>
#include <string.h>

#define DEFINE(shape, name, fields, ...) \
    WITH_SHAPE(DEFINE_WRAPPER, shape, name, #name, fields, __VA_ARGS__) \
    WITH_SHAPE(DEFINE_THUNK, shape, name, layer_##name, (void *)driver->name, __VA_ARGS__)
CORE_CALLS(DEFINE)

/* The assignments are not cast, so the compiler checks each row against OpenCL's headers. */
#define INSTALL(shape, name, ...) .name = layer_##name,
static const cl_icd_dispatch wrappers = {CORE_CALLS(INSTALL)};

URLAST_API cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                             void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "urlast";
    bool wants_name = param_name == CL_LAYER_NAME;
    size_t size = wants_name ? sizeof name : sizeof version;

    if ((!wants_name && param_name != CL_LAYER_API_VERSION) ||
        (param_value && param_value_size < size))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, wants_name ? (const void *)name : &version, size);
    if (param_value_size_ret)
        *param_value_size_ret = size;
    return CL_SUCCESS;
}

static cl_int start(cl_uint num_entries, const cl_icd_dispatch *target)
{
    if (!driver_adopt(target, num_entries))
        return CL_INVALID_OPERATION;
    if (urAttachAdapter(urGetAdapterOps()) != UR_RESULT_SUCCESS)
        return CL_INVALID_OPERATION;
    driver_add_platforms();
    /* ocl-icd cuts the variable at its first ':', so children would inherit one layer alone. */
    if (getenv("OPENCL_LAYERS"))
        environment_add_own("OPENCL_LAYERS", NULL);
    UR_LOG(UR_LOGGER_LEVEL_INFO, "the layer is capturing OpenCL calls");
    return CL_SUCCESS;
}

URLAST_API cl_int CL_API_CALL clInitLayer(cl_uint num_entries,
                                          const cl_icd_dispatch *target_dispatch,
                                          cl_uint *num_entries_ret,
                                          const cl_icd_dispatch **layer_dispatch_ret)
{
    /* Explanations make OpenCL 1.2 calls. */
    const size_t needed = offsetof(cl_icd_dispatch, clCreateFromGLTexture) / sizeof(void *);
    const cl_uint known = sizeof wrappers / sizeof(void *);

    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret || num_entries < needed)
        return CL_INVALID_VALUE;

    int saved_errno = errno;
    cl_int code = start(num_entries, target_dispatch);

    errno = saved_errno;
    if (code == CL_SUCCESS) {
        *num_entries_ret = num_entries < known ? num_entries : known;
        *layer_dispatch_ret = &wrappers;
    }
    return code;
}

/* Newer loaders call this one; Debian 12's headers lack it. No property is defined yet. */
URLAST_API cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                                        const cl_icd_dispatch *target_dispatch,
                                                        cl_uint *num_entries_ret,
                                                        const cl_icd_dispatch **layer_dispatch_ret,
                                                        const cl_properties *properties);

cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                             const cl_icd_dispatch *target_dispatch,
                                             cl_uint *num_entries_ret,
                                             const cl_icd_dispatch **layer_dispatch_ret,
                                             const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

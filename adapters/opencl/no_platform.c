/* With no platform, ocl-icd loads no layer. This preloaded library then does the loader's part for
 * the few functions that need no handle, so that the layer can say why there is none. */
#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#define FUNCTIONS(X) \
    X(clGetPlatformIDs) \
    X(clGetPlatformInfo) X(clGetDeviceIDs) X(clCreateContext) X(clCreateContextFromType)

static cl_icd_dispatch loader;
static const cl_icd_dispatch *chosen = &loader;

/* A module of Python's keeps the ICD loader out of the global scope, where RTLD_NEXT looks. */
static void *find_next(const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);
    void *library = function ? NULL : dlopen("libOpenCL.so.1", RTLD_LAZY);

    return library ? dlsym(library, name) : function;
}

static _Thread_local bool choosing;

static void choose(void)
{
    int saved_errno = errno;
    cl_uint count;

#define BIND(name) loader.name = (cl_api_##name)find_next(#name);
    FUNCTIONS(BIND)
    choosing = true;
    /* This does nothing if the loader has started the layer after all. */
    if (loader.clGetPlatformIDs(0, NULL, &count) == CL_PLATFORM_NOT_FOUND_KHR)
        clInitLayer(sizeof loader / sizeof(void *), &loader, &count, &chosen);
    choosing = false;
    errno = saved_errno;
}

static const cl_icd_dispatch *table(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    /* A driver may call these functions while the loader tries it. */
    if (!choosing)
        pthread_once(&once, choose);
    return chosen;
}

URLAST_API cl_int CL_API_CALL clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                                               cl_uint *num_platforms)
{
    return table()->clGetPlatformIDs(num_entries, platforms, num_platforms);
}

URLAST_API cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform,
                                                cl_platform_info param_name,
                                                size_t param_value_size, void *param_value,
                                                size_t *param_value_size_ret)
{
    return table()->clGetPlatformInfo(platform, param_name, param_value_size, param_value,
                                      param_value_size_ret);
}

URLAST_API cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                                             cl_uint num_entries, cl_device_id *devices,
                                             cl_uint *num_devices)
{
    return table()->clGetDeviceIDs(platform, device_type, num_entries, devices, num_devices);
}

URLAST_API cl_context CL_API_CALL clCreateContext(
    const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
    void(CL_CALLBACK *pfn_notify)(const char *, const void *, size_t, void *), void *user_data,
    cl_int *errcode_ret)
{
    return table()->clCreateContext(properties, num_devices, devices, pfn_notify, user_data,
                                    errcode_ret);
}

URLAST_API cl_context CL_API_CALL
clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                        void(CL_CALLBACK *pfn_notify)(const char *, const void *, size_t, void *),
                        void *user_data, cl_int *errcode_ret)
{
    return table()->clCreateContextFromType(properties, device_type, pfn_notify, user_data,
                                            errcode_ret);
}

#include "driver.h"

#include "common/library.h"
#include "state/tracked.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static cl_icd_dispatch beneath;
const cl_icd_dispatch *driver = &beneath;
THREAD_LOCAL bool driver_probing;

static struct library icd_loader = LIBRARY("libOpenCL.so.1", "libOpenCL.so");
static atomic_bool layered;

bool driver_adopt(const cl_icd_dispatch *target, size_t entries)
{
    size_t size = entries * sizeof(void *);

    if (atomic_exchange(&layered, true))
        return false;
    memcpy(&beneath, target, size < sizeof beneath ? size : sizeof beneath);
    return true;
}

bool driver_is_layered(void)
{
    return layered;
}

/* The program's own binding comes first: oclgrind(1) preloads a whole other implementation. */
static void *find_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);

    if (function)
        return function;
    dlerror();
    return library_symbol(&icd_loader, name);
}

static void bind_without_layer(void)
{
#define BIND(name) beneath.name = (__typeof__(beneath.name))find_function(#name)
    BIND(clGetPlatformIDs);
    BIND(clGetPlatformInfo);
    BIND(clGetDeviceIDs);
    BIND(clGetDeviceInfo);
    BIND(clGetProgramInfo);
    BIND(clGetProgramBuildInfo);
#undef BIND
}

ur_result_t driver_start(bool load)
{
    static pthread_once_t bound = PTHREAD_ONCE_INIT;
    cl_uint count;

    if (layered)
        return UR_RESULT_SUCCESS;
    if (load && !find_function("clGetPlatformIDs")) {
        ur_result_t result = library_open(&icd_loader);

        if (result != UR_RESULT_SUCCESS)
            return result;
    }

    __typeof__(clGetPlatformIDs) *start = find_function("clGetPlatformIDs");

    if (!start)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED,
                                       "no OpenCL library is loaded");
    /* After this call the layer has either been loaded or never will be. */
    start(0, NULL, &count);
    if (!layered)
        pthread_once(&bound, bind_without_layer);
    return UR_RESULT_SUCCESS;
}

cl_uint driver_platforms(cl_platform_id platforms[MAX_PLATFORMS])
{
    cl_uint count = 0;

    if (driver->clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return 0;
    return count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
}

cl_uint driver_devices(cl_platform_id platform, cl_device_id devices[MAX_DEVICES])
{
    cl_uint count = 0;

    if (driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count) !=
        CL_SUCCESS)
        return 0;
    return count < MAX_DEVICES ? count : MAX_DEVICES;
}

cl_uint driver_add_platforms(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = driver_platforms(platforms);

    for (cl_uint i = 0; i < count; i++) {
        char name[256] = "";

        driver->clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        ur_link.loader->add_platform(ur_link.adapter, (ur_platform_handle_t)platforms[i], name);
        tracked_add_root(platforms[i], KIND_PLATFORM, platforms[i]);
    }
    return count;
}

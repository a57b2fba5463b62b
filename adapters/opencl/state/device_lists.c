#include "device_lists.h"

#include "null_results.h"
#include "startup.h"
#include "untracked.h"

cl_uint track_platforms(void)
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

cl_platform_id platform_of(cl_device_id device)
{
    struct tracked known;

    if (tracked_get(device, KIND_DEVICE, &known) && known.platform)
        return known.platform;
    return ASK(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
}

void track_device_list(cl_platform_id platform, const cl_device_id *devices, size_t count)
{
    if (count && !platform)
        platform = platform_of(devices[0]);
    for (size_t i = 0; i < count; i++)
        tracked_add_root(devices[i], KIND_DEVICE, platform);
    if (count)
        null_results_forget(KIND_DEVICE);
    startup_end_listing(platform);
}

void track_failed_device_list(const struct call *call, cl_platform_id platform)
{
    /* With any other code, the driver may have rejected the call before it started. */
    startup_end_listing(call->code == CL_DEVICE_NOT_FOUND ? platform : NULL);
}

/* These are root devices, which the program need not have listed. */
void track_gl_devices(const struct call *call, const cl_device_id *devices, const size_t *bytes)
{
    if (devices && !bytes)
        untracked_note_function(call->name);
    for (size_t i = 0; devices && bytes && i < *bytes / sizeof *devices; i++)
        if (devices[i])
            tracked_add_root(devices[i], KIND_DEVICE, platform_of(devices[i]));
}

/* Platforms and root devices, which the program finds and does not make. */
#ifndef ADAPTERS_OPENCL_STATE_DEVICE_LISTS_H
#define ADAPTERS_OPENCL_STATE_DEVICE_LISTS_H

#include "tracked.h"

/* Makes the platforms known to urlast's loader too, and returns how many there are. */
cl_uint track_platforms(void);
cl_platform_id platform_of(cl_device_id device);

/* Each of these two ends the listing that the call began; see startup.h. */
void track_device_list(cl_platform_id platform, const cl_device_id *devices, size_t count);
void track_failed_device_list(const struct call *call, cl_platform_id platform);
void track_gl_devices(const struct call *call, const cl_device_id *devices, const size_t *bytes);

#endif

/* Follows what is recorded in each command buffer. */
#ifndef ADAPTERS_OPENCL_STATE_RECORDING_H
#define ADAPTERS_OPENCL_STATE_RECORDING_H

#include "tracked.h"

void track_recorded(const struct call *call, cl_command_buffer_khr handle,
                    const cl_sync_point_khr *point);
void track_finalized(cl_command_buffer_khr handle);
/* The queue that the command buffer was made for, or NULL if that is not known. */
cl_command_queue recording_queue(cl_command_buffer_khr handle);

#endif

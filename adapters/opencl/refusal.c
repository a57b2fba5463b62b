#include "refusal.h"

void refused_list(const struct call *call, cl_uint *count)
{
    if (count && (call->code == CL_PLATFORM_NOT_FOUND_KHR || call->code == CL_DEVICE_NOT_FOUND))
        *count = 0;
}

void refused_binaries(const struct call *call, cl_uint count, cl_int *statuses)
{
    if (!statuses || call->code != CL_INVALID_BINARY)
        return;
    for (size_t i = 0; i < count; i++)
        statuses[i] = CL_INVALID_BINARY;
}

/* A build that began calls back however it ends, and the program may be waiting for that. */
void refused_build(const struct call *call, cl_program program, program_callback notify,
                   void *user_data)
{
    if (notify &&
        (call->code == CL_BUILD_PROGRAM_FAILURE || call->code == CL_COMPILE_PROGRAM_FAILURE))
        notify(program, user_data);
}

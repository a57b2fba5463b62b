/* What a call leaves behind when fault injection fails it. */
#include "core_calls.h"
#include "extension_calls.h"
#include "layer.h"

/* A function that cannot report a failure cannot be made to fail. */
#define NAME_STATUS(name) #name,
#define NAME_QUERY(name) #name,
#define NAME_MAKER(type) NAME_STATUS
#define NAME_POINTER(name)
#define NAME_NOTHING(name)
#define NAME(shape, name, ...) NAME_##shape(name)

const char *const refusable_calls[] = {"clSVMAlloc", CORE_CALLS(NAME) EXTENSION_CALLS(NAME)
                                                         RECORDING_CALLS(NAME, RECORDER) NULL};

void refused_results(struct call *call)
{
    cl_uint *count = call_with_role(call, ROLE_RESULTS)[1].pointer;

    if (count && (call->code == CL_PLATFORM_NOT_FOUND_KHR || call->code == CL_DEVICE_NOT_FOUND))
        *count = 0;
}

void refused_binaries(struct call *call)
{
    cl_int *statuses = call_pointer(call, "binary_status");

    if (!statuses || call->code != CL_INVALID_BINARY)
        return;
    for (size_t i = 0; i < call_number(call, "num_devices"); i++)
        statuses[i] = CL_INVALID_BINARY;
}

/* A build that began calls back however it ends, and the program may be waiting for that. */
void refused_build(struct call *call)
{
    program_callback notify = (program_callback)call_pointer(call, "pfn_notify");

    if (notify &&
        (call->code == CL_BUILD_PROGRAM_FAILURE || call->code == CL_COMPILE_PROGRAM_FAILURE))
        notify(call_pointer(call, "program"), call_pointer(call, "user_data"));
}

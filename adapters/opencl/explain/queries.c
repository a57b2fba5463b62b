/* The clGet*Info functions: the name asked for, and the room for the answer. */
#include "why.h"

#include "opencl/state/notes.h"

#include <string.h>

enum { MAX_QUERY_PARAMETERS = 8, FIRST_EXTENSION_VALUE = 0x2000 };

static const struct {
    const char *call;
    cl_uint first, last;
} owners[] = {
    {"clGetPlatformInfo", CL_PLATFORM_PROFILE, CL_PLATFORM_ICD_SUFFIX_KHR},
    {"clGetDeviceInfo", CL_DEVICE_TYPE, CL_CONTEXT_REFERENCE_COUNT - 1},
    {"clGetContextInfo", CL_CONTEXT_REFERENCE_COUNT, CL_CONTEXT_NUM_DEVICES},
    {"clGetCommandQueueInfo", CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES_ARRAY},
    {"clGetMemObjectInfo", CL_MEM_TYPE, CL_MEM_PROPERTIES},
    {"clGetImageInfo", CL_IMAGE_FORMAT, CL_IMAGE_NUM_SAMPLES},
    {"clGetPipeInfo", CL_PIPE_PACKET_SIZE, CL_PIPE_PROPERTIES},
    {"clGetSamplerInfo", CL_SAMPLER_REFERENCE_COUNT, CL_SAMPLER_PROPERTIES},
    {"clGetProgramInfo", CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT},
    {"clGetProgramBuildInfo", CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE},
    {"clGetKernelInfo", CL_KERNEL_FUNCTION_NAME, CL_KERNEL_ATTRIBUTES},
    {"clGetKernelArgInfo", CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_NAME},
    {"clGetKernelWorkGroupInfo", CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_GLOBAL_WORK_SIZE},
    {"clGetEventInfo", CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT},
    {"clGetEventProfilingInfo", CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_COMPLETE},
};

static const char *owner_of(uint64_t name)
{
    for (size_t i = 0; i < COUNT(owners); i++)
        if (name >= owners[i].first && name <= owners[i].last)
            return owners[i].call;
    return NULL;
}

static void check_name(struct why *why, uint64_t value)
{
    const char *name = name_of_constant(value), *owner = owner_of(value);
    const char *call = why->call->entry->name;
    char version[PHRASE_SIZE] = "";

    if (why->platform)
        driver->clGetPlatformInfo(why->platform, CL_PLATFORM_VERSION, sizeof version - 1, version,
                                  NULL);
    if (!name)
        why_suspect(why, CL_INVALID_VALUE,
                    "the driver refuses param_name %#" PRIx64
                    " in %s, whatever the size of the answer",
                    value, call);
    else if (owner && strcmp(owner, call) != 0)
        why_broken(why, CL_INVALID_VALUE, "param_name %s is not valid here; it is a query of %s",
                   name, owner);
    else if (value >= FIRST_EXTENSION_VALUE)
        why_suspect(why, CL_INVALID_VALUE,
                    "param_name %s belongs to an extension, and is not supported by %s", name,
                    why->device_count ? as_devices(why) : "this driver");
    else if (!owner)
        why_suspect(why, CL_INVALID_VALUE,
                    "the driver refuses param_name %s in %s, whatever the size of the answer", name,
                    call);
    else
        why_suspect(why, CL_INVALID_VALUE, "param_name %s is not supported by this driver (%s)",
                    name, version);
}

void check_query(struct why *why)
{
    const struct call *call = why->call;
    size_t count = call->entry->count, needed = 0, room = why_size(why, "param_value_size");
    uint64_t name = why_number(why, "param_name");
    union value values[MAX_QUERY_PARAMETERS];

    if (!call->entry->repeat || !why_has(why, "param_value_size_ret") || why->doubtful_handle ||
        why->code != CL_INVALID_VALUE || !notes_all_callbacks_filtered())
        return;
    /* The same question, for the size alone. */
    memcpy(values, call->values, count * sizeof *values);
    values[count - 3].number = 0;
    values[count - 2].pointer = NULL;
    values[count - 1].pointer = &needed;

    cl_int code = call->entry->repeat(call->function, values);

    /* With another mistake in the call, or another input that the driver judges, the name may be
     * fine. */
    if (code == CL_INVALID_VALUE && why->rank <= RANK_DOUBTED && !why_pointer(why, "input_value") &&
        !why_has(why, "ptr") && !why_has(why, "properties"))
        check_name(why, name);
    else if (code == CL_SUCCESS && why_pointer(why, "param_value") && room < needed)
        why_broken(why, CL_INVALID_VALUE, "%s needs %zu byte%s, but param_value_size is only %zu",
                   as_constant(why, name), needed, plural(needed), room);
}

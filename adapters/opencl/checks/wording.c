/* OpenCL's constants, flags, devices and arguments as pieces of a message. */
#include "common.h"

const char *as_constant(struct why *why, uint64_t value)
{
    const char *name = name_of_constant(value);

    return name ? name : phrase(why, "%#" PRIx64, value);
}

const char *as_flags(struct why *why, enum flag_set set, uint64_t flags)
{
    struct text names;

    text_start(&names, MESSAGE_LIMIT);
    tell_flags(&names, set, flags);

    const char *result = phrase(why, "%s", names.data);

    text_free(&names);
    return result;
}

const char *as_device(struct why *why, cl_device_id device)
{
    char name[PHRASE_SIZE] = "";
    struct tracked known;

    driver->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    /* Sub-devices have their parent's name. */
    if (tracked_recall(device, KIND_DEVICE, &known) && known.parent)
        return phrase(why, "sub-device '%.200s' (%p)", name, (void *)device);
    return phrase(why, "device '%.200s'", name);
}

const char *as_devices(struct why *why)
{
    return why->around->device_count == 1 ? as_device(why, why->around->devices[0])
                                          : why->around->devices_name;
}

size_t count_of_sizes(const struct call *call, const struct parameter *parameter)
{
    uint64_t count = parameter->role == ROLE_TRIPLE ? 3 : 0;

    if (parameter->role == ROLE_RANGE)
        count = call_value(call, call_find_role(call, ROLE_WORK_DIM));
    return count <= 3 ? (size_t)count : 0;
}

/* Returns false if the sizes cannot be read. */
static bool tell_sizes(struct why *why, struct text *text, const struct parameter *parameter)
{
    size_t sizes[3];
    size_t count = count_of_sizes(why->call, parameter);

    if (!count || !peek(sizes, call_address(why->call, parameter), count * sizeof *sizes))
        return false;
    text_append_format(text, "{%s}", as_sizes(why, sizes, count, ", "));
    return true;
}

void tell_argument(struct why *why, struct text *text, const struct parameter *parameter)
{
    uint64_t value = call_value(why->call, parameter);
    bool holds_sizes = parameter->role == ROLE_TRIPLE || parameter->role == ROLE_RANGE;

    if (parameter->role == ROLE_CONSTANT)
        text_append_string(text, as_constant(why, value));
    else if (parameter->role == ROLE_FLAGS)
        tell_flags(text, parameter->detail, value);
    else if (parameter->role == ROLE_WORK_DIM)
        text_append_string(text, as_size(why, value));
    else if (!value)
        text_append_string(text, "NULL");
    else if (!holds_sizes || !tell_sizes(why, text, parameter))
        text_append_format(text, "%p", call_address(why->call, parameter));
}

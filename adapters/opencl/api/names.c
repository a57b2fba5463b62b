#include "names.h"

#include <inttypes.h>

#define N(flag) \
    { \
        flag, #flag \
    }

enum { MAX_FLAGS = 13 };

static const struct named flag_names[][MAX_FLAGS] = {
    [FLAGS_DEVICE] = {N(CL_DEVICE_TYPE_ALL), N(CL_DEVICE_TYPE_CPU), N(CL_DEVICE_TYPE_GPU),
                      N(CL_DEVICE_TYPE_ACCELERATOR), N(CL_DEVICE_TYPE_CUSTOM),
                      N(CL_DEVICE_TYPE_DEFAULT)},
    [FLAGS_QUEUE] = {N(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), N(CL_QUEUE_PROFILING_ENABLE),
                     N(CL_QUEUE_ON_DEVICE), N(CL_QUEUE_ON_DEVICE_DEFAULT)},
    [FLAGS_MEMORY] = {N(CL_MEM_READ_WRITE), N(CL_MEM_WRITE_ONLY), N(CL_MEM_READ_ONLY),
                      N(CL_MEM_USE_HOST_PTR), N(CL_MEM_ALLOC_HOST_PTR), N(CL_MEM_COPY_HOST_PTR),
                      N(CL_MEM_HOST_WRITE_ONLY), N(CL_MEM_HOST_READ_ONLY), N(CL_MEM_HOST_NO_ACCESS),
                      N(CL_MEM_SVM_FINE_GRAIN_BUFFER), N(CL_MEM_SVM_ATOMICS),
                      N(CL_MEM_KERNEL_READ_AND_WRITE)},
    [FLAGS_MAP] = {N(CL_MAP_READ), N(CL_MAP_WRITE), N(CL_MAP_WRITE_INVALIDATE_REGION)},
    [FLAGS_MIGRATION] = {N(CL_MIGRATE_MEM_OBJECT_HOST), N(CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)},
};

static const struct {
    const char *name;
    cl_int code;
} kinds[KIND_COUNT] = {
    [KIND_NONE] = {"value", CL_INVALID_VALUE},
    [KIND_PLATFORM] = {"platform", CL_INVALID_PLATFORM},
    [KIND_DEVICE] = {"device", CL_INVALID_DEVICE},
    [KIND_CONTEXT] = {"context", CL_INVALID_CONTEXT},
    [KIND_QUEUE] = {"command queue", CL_INVALID_COMMAND_QUEUE},
    [KIND_MEMORY] = {"memory object", CL_INVALID_MEM_OBJECT},
    [KIND_BUFFER] = {"buffer", CL_INVALID_MEM_OBJECT},
    [KIND_IMAGE] = {"image", CL_INVALID_MEM_OBJECT},
    [KIND_PIPE] = {"pipe", CL_INVALID_MEM_OBJECT},
    [KIND_SAMPLER] = {"sampler", CL_INVALID_SAMPLER},
    [KIND_PROGRAM] = {"program", CL_INVALID_PROGRAM},
    [KIND_KERNEL] = {"kernel", CL_INVALID_KERNEL},
    [KIND_EVENT] = {"event", CL_INVALID_EVENT},
    [KIND_COMMAND_BUFFER] = {"command buffer", CL_INVALID_COMMAND_BUFFER_KHR},
    [KIND_ALLOCATION] = {"SVM or USM allocation", CL_INVALID_VALUE},
    [KIND_MAPPING] = {"mapping", CL_INVALID_VALUE},
};

const char *name_of_kind(enum kind kind)
{
    return kinds[kind].name;
}

cl_int code_of_kind(enum kind kind)
{
    return kinds[kind].code;
}

const char *name_of_code(int64_t code)
{
    const ur_code_t *known = code_named(urGetAdapterOps()->code_sets, code);

    return known ? known->name : NULL;
}

uint64_t known_flags(enum flag_set set)
{
    uint64_t known = 0;

    for (const struct named *flag = flag_names[set]; flag->name; flag++)
        if (flag->value != CL_DEVICE_TYPE_ALL)
            known |= flag->value;
    return known;
}

void tell_flags(struct text *text, enum flag_set set, uint64_t flags)
{
    const char *separator = "";

    for (const struct named *flag = flag_names[set]; flag->name; flag++) {
        if ((flags & flag->value) == flag->value) {
            text_append_format(text, "%s%s", separator, flag->name);
            flags &= ~flag->value;
            separator = " | ";
        }
    }
    if (flags || !*separator)
        text_append_format(text, "%s%#" PRIx64, separator, flags);
}

/* The checks that follow from a parameter's role: pointers, counts, callbacks and flags. */
#include "why.h"

#include <string.h>

static const struct {
    enum flag_set set;
    uint64_t flags;
} exclusive[] = {
    {FLAGS_MEMORY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY},
    {FLAGS_MEMORY, CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS},
    {FLAGS_MEMORY, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR},
    {FLAGS_MEMORY, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR},
    {FLAGS_MAP, CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_READ},
    {FLAGS_MAP, CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_WRITE},
};

void check_flags(struct why *why, const char *name, enum flag_set set, uint64_t flags)
{
    uint64_t unknown = flags & ~known_flags(set);
    cl_int code = set == FLAGS_DEVICE ? CL_INVALID_DEVICE_TYPE : CL_INVALID_VALUE;

    for (size_t i = 0; i < COUNT(exclusive); i++)
        if (exclusive[i].set == set && __builtin_popcountll(flags & exclusive[i].flags) > 1)
            why_broken(why, code, "%s has %s, which are mutually exclusive", name,
                       as_flags(why, set, flags & exclusive[i].flags));
    if (!unknown || (set == FLAGS_DEVICE && flags == CL_DEVICE_TYPE_ALL))
        return;
    /* Extensions add bits to every set. */
    if ((set == FLAGS_QUEUE && why->code == CL_INVALID_QUEUE_PROPERTIES) ||
        (set == FLAGS_DEVICE && why->code == CL_DEVICE_NOT_FOUND))
        code = why->code;
    if (why_doubt(why, code,
                  "%s %#" PRIx64 " has the bits %#" PRIx64
                  ", which urlast cannot check and the driver may lack",
                  name, flags, unknown) &&
        set != FLAGS_MEMORY)
        text_append_format(&why->text, "; the standard ones are %s",
                           as_flags(why, set, known_flags(set)));
}

static void check_count(struct why *why, const struct parameter *list, const union value *value)
{
    uint64_t count = value[-1].number;
    cl_int code = CL_INVALID_VALUE;

    if (list->role == ROLE_WAIT_LIST)
        code = CL_INVALID_EVENT_WAIT_LIST;
    else if (strcmp(list->name, "sync_point_wait_list") == 0)
        code = CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;

    if (count && !value->pointer)
        why_broken(why, code, "%s is NULL, but %s is %" PRIu64, list->name, list[-1].name, count);
    else if (!count && list->required)
        why_broken(why, code, "%s is 0%s, and at least 1 is needed", list[-1].name,
                   value->pointer ? "" : phrase(why, " and %s is NULL", list->name));
    else if (!count && value->pointer)
        why_broken(why, code, "%s is 0, but %s is not NULL; an empty list must be NULL",
                   list[-1].name, list->name);
}

static void check_results(struct why *why, const struct parameter *array, const union value *value)
{
    bool needs_output = array->detail == KIND_PLATFORM || why_has(why, "device_type");

    if (value->pointer && !value[-1].number)
        why_broken(why, CL_INVALID_VALUE, "%s is 0, but %s is not NULL", array[-1].name,
                   array->name);
    else if (!value->pointer && !value[1].pointer && needs_output)
        why_broken(why, CL_INVALID_VALUE, "%s and %s are both NULL", array->name, array[1].name);
    else if (!value->pointer && value[-1].number)
        /* PoCL finds no device then. */
        why_suspect(why, why->code == CL_DEVICE_NOT_FOUND ? why->code : CL_INVALID_VALUE,
                    "%s is NULL, but %s is %" PRIu64, array->name, array[-1].name,
                    value[-1].number);
}

void check_parameters(struct why *why)
{
    for (size_t i = 0; i < why->call->entry->count; i++) {
        const struct parameter *parameter = &why->call->entry->parameters[i];
        const union value *value = &why->call->values[i];

        switch (parameter->role) {
        case ROLE_HANDLE:
            break;
        case ROLE_FLAGS:
            check_flags(why, parameter->name, parameter->detail, value->number);
            break;
        case ROLE_LIST:
        case ROLE_WAIT_LIST:
            check_count(why, parameter, value);
            break;
        case ROLE_RESULTS:
            check_results(why, parameter, value);
            break;
        case ROLE_CALLBACK:
            if (!value->pointer && value[1].pointer)
                why_broken(why, CL_INVALID_VALUE, "%s is NULL, but user_data is not",
                           parameter->name);
            break;
        default:
            if (parameter->required && !value->pointer)
                why_broken(why, CL_INVALID_VALUE, "%s is NULL", parameter->name);
        }
    }
}

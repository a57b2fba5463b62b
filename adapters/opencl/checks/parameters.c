/* The checks that follow from a parameter's role: pointers, counts, callbacks and flags. */
#include "common.h"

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
    int64_t code = set == FLAGS_DEVICE ? CL_INVALID_DEVICE_TYPE : CL_INVALID_VALUE;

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
        text_append_format(&why->finding, "; the standard ones are %s",
                           as_flags(why, set, known_flags(set)));
}

static void check_count(struct why *why, const struct parameter *list)
{
    uint64_t count = call_value(why->call, list - 1);
    const void *elements = call_address(why->call, list);
    int64_t code = CL_INVALID_VALUE;

    if (list->role == ROLE_WAIT_LIST)
        code = CL_INVALID_EVENT_WAIT_LIST;
    else if (list->role == ROLE_SYNC_POINTS)
        code = CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;

    if (count && !elements)
        why_broken(why, code, "%s is NULL, but %s is %" PRIu64, list->name, list[-1].name, count);
    else if (!count && list->required)
        why_broken(why, code, "%s is 0%s, and at least 1 is needed", list[-1].name,
                   elements ? "" : phrase(why, " and %s is NULL", list->name));
    else if (!count && elements)
        why_broken(why, code, "%s is 0, but %s is not NULL; an empty list must be NULL",
                   list[-1].name, list->name);
}

static void check_results(struct why *why, const struct parameter *array)
{
    uint64_t capacity = call_value(why->call, array - 1);
    const void *elements = call_address(why->call, array);

    if (elements && !capacity)
        why_broken(why, CL_INVALID_VALUE, "%s is 0, but %s is not NULL", array[-1].name,
                   array->name);
    else if (!elements && !call_address(why->call, array + 1) && array->required)
        why_broken(why, CL_INVALID_VALUE, "%s and %s are both NULL", array->name, array[1].name);
    else if (!elements && capacity)
        /* PoCL finds no device then. */
        why_suspect(why, why->code == CL_DEVICE_NOT_FOUND ? why->code : CL_INVALID_VALUE,
                    "%s is NULL, but %s is %" PRIu64, array->name, array[-1].name, capacity);
}

void check_parameters(struct why *why)
{
    for (size_t i = 0; i < why->call->function->count; i++) {
        const struct parameter *parameter = &why->call->function->parameters[i];
        uint64_t value = call_value(why->call, parameter);

        switch (parameter->role) {
        case ROLE_HANDLE:
            break;
        case ROLE_FLAGS:
            check_flags(why, parameter->name, parameter->detail, value);
            break;
        case ROLE_LIST:
        case ROLE_WAIT_LIST:
        case ROLE_SYNC_POINTS:
            check_count(why, parameter);
            break;
        case ROLE_RESULTS:
            check_results(why, parameter);
            break;
        case ROLE_CALLBACK:
            if (!value && call_value(why->call, parameter + 1))
                why_broken(why, CL_INVALID_VALUE, "%s is NULL, but user_data is not",
                           parameter->name);
            break;
        default:
            if (parameter->required && !value)
                why_broken(why, CL_INVALID_VALUE, "%s is NULL", parameter->name);
        }
    }
}

/* An array of int where the call reads 64-bit elements. Pairs of ints then run together into huge
 * numbers. The array's true type cannot be known, so this is told as a condition. */
#include "common.h"

enum { MOST_ELEMENTS = 3 };

/* A negative number, or a round one such as 1 << 40, was more likely meant as 64 bits. */
static bool looks_like_two_ints(uint64_t value, bool may_begin_with_zero)
{
    uint32_t halves[2];

    memcpy(halves, &value, sizeof halves);
    return halves[1] && halves[1] != UINT32_MAX && halves[0] <= INT32_MAX &&
           (halves[0] || may_begin_with_zero);
}

void remark_on_narrow_sizes(struct why *why, const char *name, const void *array, size_t count)
{
    bool is_place = count > 1 && (strstr(name, "origin") || strstr(name, "offset"));
    size_t sizes[MOST_ELEMENTS];
    uint32_t ints[MOST_ELEMENTS];
    bool is_odd = false;

    if (!why->rank || sizeof(size_t) == sizeof *ints || count > MOST_ELEMENTS ||
        !peek(sizes, array, count * sizeof *sizes))
        return;
    for (size_t i = 0; i < count; i++)
        is_odd |= looks_like_two_ints(sizes[i], is_place);
    if (!is_odd)
        return;
    memcpy(ints, sizes, count * sizeof *ints);
    for (size_t i = 0; i < count; i++)
        sizes[i] = ints[i];
    why_remark(why, "if %s holds the 32-bit ints {%s}, make them size_t, which has %zu bytes", name,
               as_sizes(why, sizes, count, ", "), sizeof(size_t));
}

static bool is_about_sizes(int64_t code)
{
    return code == CL_INVALID_VALUE || code == CL_INVALID_WORK_GROUP_SIZE ||
           code == CL_INVALID_WORK_ITEM_SIZE || code == CL_INVALID_GLOBAL_WORK_SIZE ||
           code == CL_INVALID_GLOBAL_OFFSET || code == CL_OUT_OF_RESOURCES;
}

void remark_on_narrow_arrays(struct why *why)
{
    for (size_t i = 0; is_about_sizes(why->code) && i < why->call->function->count; i++) {
        const struct parameter *parameter = &why->call->function->parameters[i];

        remark_on_narrow_sizes(why, parameter->name, call_address(why->call, parameter),
                               count_of_sizes(why->call, parameter));
    }
}

const char *as_narrow_key(struct why *why, uint64_t key)
{
    uint32_t halves[2];

    memcpy(halves, &key, sizeof halves);
    if (key <= UINT32_MAX || !name_of_constant(halves[0]))
        return "";
    return phrase(why,
                  "; if the list holds the 32-bit ints {%s, %#" PRIx32
                  ", ...}, give it the call's own type, whose elements have 64 bits",
                  as_constant(why, halves[0]), halves[1]);
}

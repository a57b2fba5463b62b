/* Ranges and copies that pass the end of an object. Each check returns whether its finding is now
 * the best, and says nothing for a `capacity` of 0, which stands for unknown. */
#ifndef ADAPTERS_EXPLAIN_BOUNDS_H
#define ADAPTERS_EXPLAIN_BOUNDS_H

#include "explain/findings.h"

/* These two give SIZE_MAX on overflow, so that a bounds check still fails. */
static inline size_t add_sizes(size_t left, size_t right)
{
    return left > SIZE_MAX - right ? SIZE_MAX : left + right;
}

static inline size_t multiply_sizes(size_t left, size_t right)
{
    return right && left > SIZE_MAX / right ? SIZE_MAX : left * right;
}

static inline bool ranges_overlap(uintptr_t one, uintptr_t other, size_t size)
{
    return (one < other ? other - one : one - other) < size;
}

/* For `size` bytes at an offset into an object. The names are those that the program knows. */
bool check_offset_range(struct why *why, int64_t code, const char *object_name, size_t capacity,
                        const char *offset_name, size_t offset, size_t size);
/* For `size` bytes from a pointer that is `offset` bytes into an allocation. */
bool check_pointer_range(struct why *why, int64_t code, const char *pointer_name, size_t capacity,
                         size_t offset, size_t size);
/* For a pointer that must be the start of its allocation, as when it is freed. */
bool check_pointer_is_start(struct why *why, int64_t code, const char *pointer_name,
                            size_t capacity, size_t offset);

#endif

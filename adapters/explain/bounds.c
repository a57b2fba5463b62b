#include "explain/bounds.h"

#include "explain/phrases.h"

bool check_offset_range(struct why *why, int64_t code, const char *object_name, size_t capacity,
                        const char *offset_name, size_t offset, size_t size)
{
    size_t end = add_sizes(offset, size);

    return capacity && end > capacity &&
           why_broken(why, code, "%s %s + size %s%s is past the end of %s, which has %zu bytes",
                      offset_name, as_size(why, offset), as_size(why, size),
                      end > INT64_MAX ? "" : phrase(why, " = %zu", end), object_name, capacity);
}

bool check_pointer_range(struct why *why, int64_t code, const char *pointer_name, size_t capacity,
                         size_t offset, size_t size)
{
    return capacity && add_sizes(offset, size) > capacity &&
           why_broken(why, code,
                      "size %s from %s, at offset %zu, is past the end of its allocation, which "
                      "has %zu bytes",
                      as_size(why, size), pointer_name, offset, capacity);
}

bool check_pointer_is_start(struct why *why, int64_t code, const char *pointer_name,
                            size_t capacity, size_t offset)
{
    return capacity && offset &&
           why_broken(why, code,
                      "%s is %zu bytes into an allocation of %zu bytes, not at its start",
                      pointer_name, offset, capacity);
}

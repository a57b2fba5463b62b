#include "explain/memory_held.h"

#include "explain/bounds.h"

struct memory_held memory_held(size_t (*bytes_of)(struct object *object, const void *wanted),
                               const void *wanted)
{
    struct memory_held held = {0};

    objects_lock();
    for (struct object *each = objects_first(); each; each = objects_next(each)) {
        bool may_count = each->key.kind < OBJECTS_FIRST_RESERVED_KIND && object_is_alive(each);
        size_t bytes = may_count ? bytes_of(each, wanted) : 0;

        held.bytes = add_sizes(held.bytes, bytes);
        held.count += bytes > 0;
        held.largest = bytes > held.largest ? bytes : held.largest;
    }
    objects_unlock();
    return held;
}

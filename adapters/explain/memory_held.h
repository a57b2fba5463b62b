/* How much of a backend's memory this process holds. */
#ifndef ADAPTERS_EXPLAIN_MEMORY_HELD_H
#define ADAPTERS_EXPLAIN_MEMORY_HELD_H

#include "explain/objects.h"

struct memory_held {
    size_t bytes, count, largest;
};

/* Adds up the living objects of the table, under its lock. `bytes_of` is given each of them and
 * `wanted`, and returns 0 for one that does not count. It must look at the object's kind first. */
struct memory_held memory_held(size_t (*bytes_of)(struct object *object, const void *wanted),
                               const void *wanted);

#endif

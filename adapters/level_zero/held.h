/* The objects that the program holds, as its calls to the loader's exported functions show them. */
#ifndef ADAPTERS_LEVEL_ZERO_HELD_H
#define ADAPTERS_LEVEL_ZERO_HELD_H

#include "explain/objects.h"
#include "level_zero/level_zero.h"

enum held_kind {
    KIND_ALLOCATION = KIND_OBJECT + 1,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_LIST,
    KIND_EVENT_POOL,
    KIND_EVENT,
    KIND_MODULE,
    KIND_KERNEL
};

/* The payload of each. Only a kernel has a name. */
struct held {
    struct disguised device;
    char name[];
};

/* `after` steps. `device` may be NULL, and `bytes` is 0 except for an allocation. */
void held_add(const struct call *call, enum held_kind kind, const void *value, ze_handle device,
              size_t bytes);
void held_add_kernel(const struct call *call, ze_handle kernel, ze_handle module, const char *name);
/* held_end needs the other as its `before` step. */
void held_prepare_end(void);
void held_end(const struct call *call, enum held_kind kind, const void *value);

#endif

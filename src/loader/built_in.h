/* The adapters that are linked into the core. Each adds itself, so the loader names none. */
#ifndef LOADER_BUILT_IN_H
#define LOADER_BUILT_IN_H

#include <urlast/adapter.h>

struct built_in {
    const ur_adapter_ops_t *ops;
    const struct built_in *next;
};

/* Call it from a constructor of priority START_LOADER. The adapter is attached at its first use. */
void built_in_add(struct built_in *adapter);
/* NULL if none has that name. */
const ur_adapter_ops_t *built_in_find(const char *name);

#endif

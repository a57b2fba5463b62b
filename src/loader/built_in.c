#include "loader/built_in.h"

#include <string.h>

static const struct built_in *all;

void built_in_add(struct built_in *adapter)
{
    adapter->next = all;
    all = adapter;
}

const ur_adapter_ops_t *built_in_find(const char *name)
{
    for (const struct built_in *adapter = all; adapter; adapter = adapter->next)
        if (strcmp(adapter->ops->name, name) == 0)
            return adapter->ops;
    return NULL;
}

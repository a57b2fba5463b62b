/* Which libraries and symbols are hooked, and what programs call them. */
#ifndef ADAPTERS_COMMON_HOOK_NAMES_H
#define ADAPTERS_COMMON_HOOK_NAMES_H

#include "common/hook/hook.h"

struct hooked_library {
    const char *adapter;
    const char *stem;
    const char *prefixes[4]; /* ending with NULL */
};

/* Returns NULL if `path` is no backend's library. */
const struct hooked_library *names_find_library(const char *path);
bool names_is_hooked(const struct hooked_library *library, const char *symbol);
/* Undoes what a vendor's header adds to the name of a function. */
void names_simplify(const char *symbol, char name[HOOK_NAME_SIZE]);

#endif

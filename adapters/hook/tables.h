/* The hook's tables of modules and slots. They change only inside dl_iterate_phdr, under its lock,
 * and are read with none. */
#ifndef ADAPTERS_HOOK_TABLES_H
#define ADAPTERS_HOOK_TABLES_H

#include "hook/hook.h"

/* These two return NULL if the table is full. */
struct hook_module *tables_add_module(struct hook_adapter *adapter, const struct image *image);
struct hook_slot *tables_take_slot(void);
/* Makes a filled-in slot known. `module` may be NULL. */
void tables_publish_slot(struct hook_slot *slot, struct hook_module *module);
/* Frees the modules that are not marked as loaded, with their slots, and clears the marks. */
void tables_drop_unloaded(void);

void *tables_stub_of(const struct hook_slot *slot);
/* Returns NULL for an address that is not a stub's. */
struct hook_slot *tables_slot_of(const void *address);
/* Gives the adapter's slots in turn, from NULL to NULL. */
struct hook_slot *tables_next_slot(const struct hook_adapter *adapter, struct hook_slot *slot);
uint32_t tables_hash_symbol(const char *symbol);
/* The slot's symbol, as the library spells it; "" if it has none. The library must be loaded: a
 * closed one keeps its slots until the next scan. */
const char *tables_symbol_name(const struct hook_slot *slot);
/* Whether a call of the slot from this module, which may be NULL, stays within the backend. */
bool tables_is_within(const struct hook_module *caller, const struct hook_slot *slot);

#endif

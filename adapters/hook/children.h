/* The C library's functions that start a program, replaced so that the program gets the hook if it
 * can load it, and no complaint from its dynamic linker if it cannot. */
#ifndef ADAPTERS_HOOK_CHILDREN_H
#define ADAPTERS_HOOK_CHILDREN_H

#include "hook/hook.h"

bool children_wants(const char *symbol);
struct hook_plan children_plan(const struct hook_slot *slot);

#endif

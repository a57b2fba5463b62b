/* The dynamic linker's own functions, which the hook watches in order to learn of backends, and
 * corrects where stubs would show. */
#ifndef ADAPTERS_HOOK_LINKER_H
#define ADAPTERS_HOOK_LINKER_H

#include "hook/hook.h"

bool linker_wants(const char *symbol);
struct hook_plan linker_plan(const struct hook_slot *slot);
bool linker_intercept(struct hook_call *call);
/* Hooks whatever has been loaded since the last scan. */
void linker_follow_up(void);

#endif

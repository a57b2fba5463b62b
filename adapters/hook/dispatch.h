/* What the trampoline does off its fast path: a first call, an interception and a failure. */
#ifndef ADAPTERS_HOOK_DISPATCH_H
#define ADAPTERS_HOOK_DISPATCH_H

#include "hook/hook.h"

/* Sends the slot's calls to the trampoline, which plans for them at the first. */
void dispatch_prepare(struct hook_slot *slot);

#endif

/* What would explain a call that hangs or crashes. Such a call cannot be asked anything afterwards,
 * so this is looked for beforehand and left in the flight record. Nothing is told if it returns. */
#ifndef ADAPTERS_VULKAN_DOUBTS_H
#define ADAPTERS_VULKAN_DOUBTS_H

#include "vulkan/state/vulkan.h"

/* Each takes the arguments of its commands, and returns whether it has written a doubt. */
doubt_finder doubt_fences, doubt_semaphores, doubt_idle_wait, doubt_compute_pipelines;

struct hook_call;

/* Makes the call and sets its result, with the doubt in the record meanwhile. Returns false, and
 * makes no call, if there is no doubt or no room for one. */
bool doubts_call(struct hook_call *frame, doubt_finder *find);

#endif

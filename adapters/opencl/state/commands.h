/* Follows commands as they are enqueued, so that one that fails later can be named. */
#ifndef ADAPTERS_OPENCL_STATE_COMMANDS_H
#define ADAPTERS_OPENCL_STATE_COMMANDS_H

#include "opencl/layer/call.h"
#include "waiters.h"

/* Whether to finish the queue after each launch. */
extern HIDDEN _Atomic bool commands_sync;

/* If not, commands_before has nothing to do. */
static inline bool commands_may_need_event(void)
{
    return commands_sync || waiters_possible();
}

/* Asks for an event of the layer's own, in `spare`, where it needs one and the program does not. */
void commands_before(struct call *call);
void commands_enqueued(struct call *call);

/* Hooks for struct entry. */
void commands_finished(struct call *call);
void commands_awaited(struct call *call);
void commands_event_info(struct call *call);
void commands_before_callback(struct call *call);
void commands_callback_failed(struct call *call);

#endif

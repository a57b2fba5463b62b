/* Follows commands after they are enqueued, so that one that fails later can be named. */
#ifndef ADAPTERS_OPENCL_STATE_COMMANDS_H
#define ADAPTERS_OPENCL_STATE_COMMANDS_H

#include "opencl/layer/call.h"

/* Whether to finish the queue after each launch. */
extern _Atomic bool commands_sync;

void commands_enqueued(struct call *call);
/* Notes that the failure of an event has been reported, so that no later wait repeats it. */
void commands_reported(const struct object *event);

/* Hooks for struct entry. */
void commands_before_launch(struct call *call);
void commands_launched(struct call *call);
void commands_finished(struct call *call);
void commands_polled(struct call *call);
void commands_before_user_status(struct call *call);
void commands_user_status_set(struct call *call);
void commands_before_callback(struct call *call);
void commands_callback_failed(struct call *call);

#endif

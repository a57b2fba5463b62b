/* Commands that wait for a user event. If that fails, most drivers end them and still let clFinish
 * succeed, and some run them anyway. So for each user event the layer holds the event of the first
 * such command on each queue, until it knows what became of it. */
#ifndef ADAPTERS_OPENCL_STATE_WAITERS_H
#define ADAPTERS_OPENCL_STATE_WAITERS_H

#include "opencl/layer/call.h"

/* Whether any user event is open or has ever failed. If not, there is nothing to follow. */
bool waiters_possible(void);
/* `event` describes a command just enqueued, whose handle may be NULL. */
void waiters_follow(const cl_event *wait_list, size_t count, const struct object *event);
/* Records the failure of a waiter on the queue, which `call` has waited for. */
void waiters_report(const struct call *call, cl_command_queue queue);
/* Notes that the failure of an event has been reported, so that no later wait repeats it. */
void waiters_reported(const struct object *event);
/* Releases the events of a list of waiters, and frees it. */
void waiters_drop(struct attachment *waiters);

/* Hooks for struct entry. */
void waiters_before_user_status(struct call *call);
void waiters_user_status_set(struct call *call);
void waiters_event_info(struct call *call);

#endif

/* Follows commands as they are enqueued, so that one that fails later can be named. */
#ifndef ADAPTERS_OPENCL_STATE_COMMANDS_H
#define ADAPTERS_OPENCL_STATE_COMMANDS_H

#include "tracked.h"

/* Whether to finish the queue after each launch. */
extern HIDDEN _Atomic bool commands_sync;

/* The last three arguments of most functions that enqueue. */
struct events {
    cl_uint wait_count;
    const cl_event *wait_list;
    const cl_event *result;
};

#define EVENTS_OF(args) \
    ((struct events){(args)->num_events_in_wait_list, (args)->event_wait_list, (args)->event})

/* These two ask for an event in `call->note`, where urlast needs one and the program does not. */
void commands_before(struct call *call, const cl_event *wait_list, cl_event **result);
void commands_before_launch(struct call *call, const cl_event *wait_list, cl_event **result);
void commands_enqueued(const struct call *call, cl_command_queue queue, struct events events);
void commands_launched(const struct call *call, cl_command_queue queue, cl_kernel kernel,
                       struct events events);

/* The ways in which a program learns that commands have ended. */
void commands_blocked(const struct call *call, cl_command_queue queue);
void commands_finished(const struct call *call, cl_command_queue queue);
void commands_awaited(cl_uint count, const cl_event *events);
void commands_event_info(const struct call *call, cl_event event, cl_event_info name, void *answer);

/* The sync option must not wait inside an event's callback. So while it is on, the first of these
 * wraps the callback, to know when it runs. */
void commands_before_callback(struct call *call, event_callback *notify, void **user_data);
void commands_callback_failed(const struct call *call);

#endif

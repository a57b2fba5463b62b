#include "commands.h"

#include "notes.h"
#include "opencl/explain/explain.h"
#include "opencl/layer/parameters.h"
#include "waiters.h"

#include <string.h>

_Atomic bool commands_sync;

static THREAD_LOCAL bool in_event_callback;
/* How many queues have a launch that is not known to have ended. While there is none, a call that
 * waits has nothing to note. */
static _Atomic size_t busy_queues;

static cl_command_queue queue_of(const struct call *call)
{
    struct tracked buffer;

    if (call->entry->parameters[0].role == ROLE_HANDLE)
        return call->values[0].pointer;
    if (call_number(call, "num_queues"))
        return *(cl_command_queue *)call_pointer(call, "queues");
    tracked_get(call_pointer(call, "command_buffer"), KIND_COMMAND_BUFFER, &buffer);
    return buffer.parent;
}

static union value *event_result(const struct call *call)
{
    return &call->values[call->entry->count - 1];
}

/* The wait list, if it may hold or depend on a user event. */
static const union value *list_to_follow(const struct call *call)
{
    const union value *list = waiters_possible() ? call_with_role(call, ROLE_WAIT_LIST) : NULL;

    return list && list->pointer ? list : NULL;
}

void commands_before(struct call *call)
{
    if (!event_result(call)->pointer &&
        ((call->entry->launches && commands_sync) || list_to_follow(call)))
        event_result(call)->pointer = &call->spare.event;
}

/* This and the next three need the lock. */
static void forget_last_launch(struct object *queue)
{
    if (queue && facts_of(queue)->command.call) {
        facts_of(queue)->command.call = NULL;
        busy_queues--;
    }
}

static void note_launch(struct object *queue, const struct command *launch)
{
    struct facts *facts = facts_of(queue);

    if (!facts->command.call)
        busy_queues++;
    facts->command = *launch;
    facts->launches++;
    queue->on_leaving = forget_last_launch;
}

static void note_complete(cl_event handle)
{
    struct object *event = tracked_find(handle, KIND_EVENT);
    struct object *queue = event ? event->parent.target : NULL;

    if (queue && queue->key.kind == KIND_QUEUE &&
        facts_of(event)->launches == facts_of(queue)->launches)
        forget_last_launch(queue);
}

/* Fills in what the command takes from its kernel and its queue, and returns the queue. */
static struct object *describe(const struct call *call, struct enqueued *command)
{
    bool is_launch = call->entry->launches;
    struct object *queue = tracked_find(command->queue, KIND_QUEUE);
    const struct facts *kernel =
        is_launch ? facts_of(tracked_find(call->values[1].pointer, KIND_KERNEL)) : NULL;
    struct facts *event = &command->facts;

    if (kernel)
        memcpy(event->command.kernel, kernel->command.kernel, KERNEL_NAME_SIZE);
    if (!queue)
        return NULL;
    if (is_launch)
        note_launch(queue, &event->command);

    const struct facts *inherited = facts_of(queue);

    command->queue_identity = identity_of(queue);
    event->platform = inherited->platform;
    event->context = inherited->context;
    event->profiled = inherited->profiled;
    if (is_launch || !inherited->out_of_order)
        event->launches = inherited->launches;
    return queue;
}

/* On an out-of-order queue, one command that has ended says nothing of the others. */
static void note_waited(cl_command_queue handle, bool for_all_commands)
{
    objects_lock();

    struct object *queue = tracked_find(handle, KIND_QUEUE);

    if (queue && (for_all_commands || !facts_of(queue)->out_of_order))
        forget_last_launch(queue);
    objects_unlock();
}

static void finish_launch(const struct call *call, const struct enqueued *launch)
{
    struct tracked queue;

    /* The launch may depend on what this very thread does next. And PoCL 3.1 never ends a command
     * that waits for an event which has already failed. */
    if (waiters_open_gates || in_event_callback ||
        !tracked_get(launch->queue, KIND_QUEUE, &queue) || queue.facts.failed)
        return;

    cl_int code = driver->clFinish(launch->queue);

    if (code == CL_SUCCESS && launch->event)
        code = ASK(cl_int, clGetEventInfo, launch->event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (code < 0)
        explain_failed_launch(call, queue.platform, &launch->facts.command, code);
    else
        note_waited(launch->queue, true);
}

static void follow(struct call *call, const cl_event *result)
{
    const union value *list = list_to_follow(call);
    bool is_own = result == &call->spare.event;
    struct enqueued command = {
        .queue = queue_of(call),
        .event = result ? *result : NULL,
        .facts = {.kind = KIND_EVENT, .profiled = true, .command.call = call->entry->name}};

    objects_lock();

    struct object *queue = describe(call, &command);

    if (command.event && !is_own) {
        tracked_add(command.event, &command.facts, queue);
        notes_forget_null_result(KIND_EVENT);
    }
    objects_unlock();
    if (list)
        waiters_follow(list->pointer, (size_t)list[-1].number, &command);
    if (call->entry->launches && commands_sync)
        finish_launch(call, &command);
    if (command.event && is_own)
        driver->clReleaseEvent(command.event);
}

void commands_enqueued(struct call *call)
{
    const cl_event *result = event_result(call)->pointer;

    if (result || call->entry->launches)
        follow(call, result);
    if (call->entry->launches || (!busy_queues && !waiters_gate_failed))
        return;

    const union value *blocking = call_with_role(call, ROLE_BLOCKING);

    if (blocking && blocking->number) {
        note_waited(call->values[0].pointer, false);
        waiters_report(call, call->values[0].pointer);
    }
}

void commands_finished(struct call *call)
{
    if (busy_queues)
        note_waited(call->values[0].pointer, true);
    waiters_report(call, call->values[0].pointer);
}

static void note_all_complete(const cl_event *events, size_t count)
{
    objects_lock();
    for (size_t i = 0; i < count; i++)
        note_complete(events[i]);
    objects_unlock();
}

void commands_awaited(struct call *call)
{
    if (busy_queues && call->values[1].pointer)
        note_all_complete(call->values[1].pointer, (size_t)call->values[0].number);
}

void commands_event_info(struct call *call)
{
    cl_event event = call->values[0].pointer;
    const cl_int *status = call->values[3].pointer;

    if (call->values[1].number == CL_EVENT_COMMAND_EXECUTION_STATUS && status &&
        *status == CL_COMPLETE && busy_queues)
        note_all_complete(&event, 1);
    waiters_event_info(call);
}

struct closure {
    event_callback notify;
    void *user_data;
};

static void CL_CALLBACK run_closure(cl_event event, cl_int status, void *data)
{
    struct closure closure = *(struct closure *)data;
    bool nested = in_event_callback;

    free(data);
    in_event_callback = true;
    closure.notify(event, status, closure.user_data);
    in_event_callback = nested;
}

void commands_before_callback(struct call *call)
{
    union value *notify = &call->values[2];
    struct closure *closure = commands_sync && notify->pointer ? malloc(sizeof *closure) : NULL;

    if (!closure)
        return;
    *closure = (struct closure){(event_callback)notify[0].pointer, notify[1].pointer};
    notify[0].pointer = (void *)run_closure;
    notify[1].pointer = call->spare.closure = closure;
}

void commands_callback_failed(struct call *call)
{
    free(call->spare.closure);
}

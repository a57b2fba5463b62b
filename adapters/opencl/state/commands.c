#include "commands.h"

#include "opencl/explain/explain.h"
#include "opencl/layer/parameters.h"
#include "waiters.h"

#include <string.h>

_Atomic bool commands_sync;

static THREAD_LOCAL bool in_event_callback;

static cl_command_queue queue_of(const struct call *call)
{
    struct object buffer;

    if (call->entry->parameters[0].role == ROLE_HANDLE)
        return call->values[0].pointer;
    if (call_number(call, "num_queues"))
        return *(cl_command_queue *)call_pointer(call, "queues");
    objects_get(call_pointer(call, "command_buffer"), &buffer);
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

static void name_kernel(struct command *command, const void *handle)
{
    const struct object *kernel = objects_lock(handle);

    if (kernel)
        memcpy(command->kernel, kernel->command.kernel, sizeof command->kernel);
    objects_unlock(handle);
}

static void inherit_from_queue(struct object *event, bool is_launch)
{
    struct object *queue = objects_lock(event->parent);

    if (queue) {
        event->platform = queue->platform;
        event->context = queue->context;
        event->profiled = queue->profiled;
        if (is_launch)
            queue->command = event->command;
    }
    objects_unlock(event->parent);
}

static void forget_last_launch(cl_command_queue handle)
{
    struct object *queue = objects_lock(handle);

    if (queue)
        queue->command.call = NULL;
    objects_unlock(handle);
}

static void finish_launch(const struct call *call, const struct object *event)
{
    struct object queue;

    /* The launch may depend on what this very thread does next. And PoCL 3.1 never ends a command
     * that waits for an event which has already failed. */
    if (objects_open_user_events || in_event_callback || !objects_get(event->parent, &queue) ||
        queue.failed)
        return;

    cl_int code = driver->clFinish(event->parent);

    if (code == CL_SUCCESS && event->handle)
        code = ASK(cl_int, clGetEventInfo, event->handle, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (code < 0)
        explain_failed_launch(call, event, code);
    else
        forget_last_launch(event->parent);
}

static void follow(struct call *call, const cl_event *result)
{
    const union value *list = list_to_follow(call);
    bool is_launch = call->entry->launches, is_own = result == &call->spare.event;
    struct object event = {.handle = result ? *result : NULL,
                           .kind = KIND_EVENT,
                           .parent = queue_of(call),
                           .command.call = call->entry->name,
                           .profiled = true};

    if (is_launch)
        name_kernel(&event.command, call->values[1].pointer);
    inherit_from_queue(&event, is_launch);
    if (event.handle && !is_own)
        objects_add(&event);
    if (list)
        waiters_follow(list->pointer, (size_t)list[-1].number, &event);
    if (is_launch && commands_sync)
        finish_launch(call, &event);
    if (event.handle && is_own)
        driver->clReleaseEvent(event.handle);
}

void commands_enqueued(struct call *call)
{
    const cl_event *result = event_result(call)->pointer;

    if (result || call->entry->launches)
        follow(call, result);

    const union value *blocking = waiters_possible() ? call_with_role(call, ROLE_BLOCKING) : NULL;

    if (blocking && blocking->number)
        waiters_report(call, call->values[0].pointer);
}

void commands_finished(struct call *call)
{
    forget_last_launch(call->values[0].pointer);
    waiters_report(call, call->values[0].pointer);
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

#include "commands.h"

#include "opencl/explain/explain.h"
#include "opencl/layer/parameters.h"

#include <string.h>

_Atomic bool commands_sync;

/* Once a user event has failed, wait lists are searched even with none open. */
static _Atomic bool user_event_failed;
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

static void describe(const struct call *call, struct command *command)
{
    command->call = call->entry->name;
    command->kernel[0] = '\0';
    if (call->entry->after != commands_launched)
        return;

    const struct object *kernel = objects_lock(call->values[1].pointer);

    if (kernel)
        memcpy(command->kernel, kernel->command.kernel, sizeof command->kernel);
    objects_unlock(call->values[1].pointer);
}

/* Hands a waiter to its queue, to be reported at the next wait. The first one is kept. */
static void doom(struct attachment *waiter, cl_int status)
{
    struct identity identity = waiter->waiter.queue;
    struct object *queue = objects_lock(identity.handle);

    if (queue && queue->serial == identity.serial && !queue->attachments) {
        waiter->next = NULL;
        queue->attachments = waiter;
        queue->status = status;
    } else {
        free(waiter);
    }
    objects_unlock(identity.handle);
}

static bool has_waiter(const struct object *gate, struct identity queue)
{
    for (const struct attachment *each = gate->attachments; each; each = each->next)
        if (each->waiter.queue.handle == queue.handle && each->waiter.queue.serial == queue.serial)
            return true;
    return false;
}

/* Returns whether the command's fate hangs on that user event. */
static bool wait_at(struct identity identity, const struct object *queue,
                    const struct command *command)
{
    struct identity waiting = {queue->handle, queue->serial};
    struct object *gate = objects_lock(identity.handle);
    bool hangs = gate && gate->serial == identity.serial && (!gate->settled || gate->status < 0);
    cl_int status = hangs ? gate->status : 0;
    struct attachment *waiter = hangs && !has_waiter(gate, waiting) ? malloc(sizeof *waiter) : NULL;

    if (waiter) {
        *waiter = (struct attachment){.next = gate->attachments, .waiter = {waiting, *command}};
        if (!status)
            gate->attachments = waiter;
    }
    objects_unlock(identity.handle);
    if (waiter && status)
        doom(waiter, status);
    return hangs;
}

/* A failed user event ends the commands that wait for it, and clFinish still succeeds. */
static void follow_wait_list(const union value *list, struct object *event)
{
    struct object queue, awaited;

    if (!objects_get(event->parent, &queue))
        return;
    for (size_t i = 0; i < list[-1].number; i++) {
        objects_get(((void **)list->pointer)[i], &awaited);
        if (awaited.kind != KIND_EVENT)
            continue;

        struct identity gate =
            awaited.user_event ? (struct identity){awaited.handle, awaited.serial} : awaited.gate;

        if (gate.handle && wait_at(gate, &queue, &event->command))
            event->gate = gate;
    }
}

/* Takes the queue's doomed command, if any; the caller frees it. */
static struct attachment *take_doomed(cl_command_queue handle, cl_int *status,
                                      cl_platform_id *platform)
{
    struct object *queue = objects_lock(handle);
    struct attachment *doomed = queue && queue->kind == KIND_QUEUE ? queue->attachments : NULL;

    if (doomed) {
        *status = queue->status;
        *platform = queue->platform;
        queue->attachments = NULL;
    }
    objects_unlock(handle);
    return doomed;
}

static void report_doomed(const struct call *call, cl_command_queue queue)
{
    cl_int status;
    cl_platform_id platform;
    struct attachment *doomed = user_event_failed ? take_doomed(queue, &status, &platform) : NULL;

    if (doomed)
        explain_doomed(call, platform, &doomed->waiter.command, status);
    free(doomed);
}

static void add_event(struct object *event)
{
    const struct object *queue = objects_lock(event->parent);

    if (queue) {
        event->platform = queue->platform;
        event->context = queue->context;
        event->profiled = queue->profiled;
    }
    objects_unlock(event->parent);
    objects_add(event);
}

void commands_enqueued(struct call *call)
{
    cl_event *result = call->values[call->entry->count - 1].pointer;
    bool has_event = result && result != &call->spare.event && *result;
    const union value *list =
        objects_open_user_events || user_event_failed ? call_with_role(call, ROLE_WAIT_LIST) : NULL;

    if (!has_event && !list)
        return;

    struct object event = {.kind = KIND_EVENT, .profiled = true, .parent = queue_of(call)};

    describe(call, &event.command);
    if (list && list->pointer)
        follow_wait_list(list, &event);
    if (has_event) {
        event.handle = *result;
        add_event(&event);
    }

    const union value *blocking = list ? call_with_role(call, ROLE_BLOCKING) : NULL;

    if (blocking && blocking->number)
        report_doomed(call, event.parent);
}

static void set_last_launch(cl_command_queue handle, const struct command *launch)
{
    struct object *queue = objects_lock(handle);

    if (queue && launch)
        queue->command = *launch;
    else if (queue)
        queue->command.call = NULL;
    objects_unlock(handle);
}

void commands_finished(struct call *call)
{
    set_last_launch(call->values[0].pointer, NULL);
    report_doomed(call, call->values[0].pointer);
}

void commands_before_launch(struct call *call)
{
    union value *event = &call->values[call->entry->count - 1];

    if (commands_sync && !event->pointer)
        event->pointer = &call->spare.event;
}

/* Some drivers never end a command that waits for an event which has failed already. */
static bool waits_for_failure(const struct call *call)
{
    struct object queue;

    return user_event_failed && objects_get(call->values[0].pointer, &queue) && queue.status < 0;
}

static void finish_launch(const struct call *call, const struct command *launch, cl_event event)
{
    cl_command_queue queue = call->values[0].pointer;

    /* The launch may depend on something that this very thread does next. */
    if (objects_open_user_events || in_event_callback || waits_for_failure(call))
        return;

    cl_int code = driver.clFinish(queue);

    if (code == CL_SUCCESS)
        code = ASK(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (code < 0)
        explain_failed_launch(call, launch, code);
    else
        set_last_launch(queue, NULL);
}

void commands_launched(struct call *call)
{
    const cl_event *event = call->values[call->entry->count - 1].pointer;
    struct command launch;

    describe(call, &launch);
    set_last_launch(call->values[0].pointer, &launch);
    if (commands_sync && event)
        finish_launch(call, &launch, *event);
    if (event == &call->spare.event)
        driver.clReleaseEvent(*event);
}

void commands_reported(const struct object *event)
{
    struct object *live = objects_lock(event->handle);
    cl_int status;
    cl_platform_id platform;

    if (live && !live->user_event)
        live->settled = true;
    objects_unlock(event->handle);
    if (event->gate.handle)
        free(take_doomed(event->parent, &status, &platform));
}

void commands_polled(struct call *call)
{
    const cl_int *status = call->values[3].pointer;
    struct object event;

    if (call->values[1].number == CL_EVENT_COMMAND_EXECUTION_STATUS && status && *status < 0 &&
        objects_get(call->values[0].pointer, &event) && !event.user_event && !event.settled)
        explain_polled(call, &event, *status);
}

/* Before the call, because it wakes the threads that wait. */
void commands_before_user_status(struct call *call)
{
    cl_int status = (cl_int)call->values[1].number;
    struct object *event = objects_lock(call->values[0].pointer);
    struct attachment *waiters = NULL;

    call->spare.mark = event ? event->serial : 0;
    if (event && event->user_event && !event->settled && status < 0) {
        user_event_failed = true;
        event->status = status;
        waiters = event->attachments;
        event->attachments = NULL;
    }
    objects_unlock(call->values[0].pointer);
    for (struct attachment *next; waiters; waiters = next) {
        next = waiters->next;
        doom(waiters, status);
    }
}

void commands_user_status_set(struct call *call)
{
    struct object *event = objects_lock(call->values[0].pointer);

    if (event && event->user_event && !event->settled && event->serial <= call->spare.mark) {
        event->settled = true;
        objects_open_user_events--;
    }
    objects_unlock(call->values[0].pointer);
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

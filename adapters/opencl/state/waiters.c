#include "waiters.h"

#include "opencl/explain/explain.h"

enum { MOST_PER_QUEUE = 16 };

static _Atomic bool user_event_failed;

bool waiters_possible(void)
{
    return objects_open_user_events || user_event_failed;
}

void waiters_drop(struct attachment *waiters)
{
    for (struct attachment *next; waiters; waiters = next) {
        struct object *event = objects_lock(waiters->waiter.event);

        if (event && event->holds)
            event->holds--;
        objects_unlock(waiters->waiter.event);
        driver->clReleaseEvent(waiters->waiter.event);
        next = waiters->next;
        free(waiters);
    }
}

/* Its user event has failed, so it goes to its queue, for the next wait to look at. */
static void hand_to_queue(struct attachment *waiter)
{
    struct identity identity = waiter->waiter.queue;
    struct object *queue = objects_lock(identity.handle);
    struct attachment **end = NULL;
    size_t count = 0;

    waiter->next = NULL;
    if (queue && queue->serial == identity.serial) {
        queue->failed = true;
        for (end = &queue->attachments; *end; end = &(*end)->next)
            count++;
    }
    if (end && count < MOST_PER_QUEUE) {
        *end = waiter;
        waiter = NULL;
    }
    objects_unlock(identity.handle);
    waiters_drop(waiter);
}

static bool has_waiter(const struct object *gate, const struct object *queue)
{
    for (const struct attachment *each = gate->attachments; each; each = each->next)
        if (each->waiter.queue.handle == queue->handle &&
            each->waiter.queue.serial == queue->serial)
            return true;
    return false;
}

static bool is_gate(const struct object *event, struct identity identity)
{
    return event && event->serial == identity.serial && (!event->settled || event->status < 0);
}

/* Returns whether the command's fate hangs on that user event. */
static bool wait_at(struct identity identity, const struct object *queue,
                    const struct object *event)
{
    const struct object *seen = objects_lock(identity.handle);
    bool hangs = is_gate(seen, identity), first = hangs && !has_waiter(seen, queue);

    objects_unlock(identity.handle);

    struct attachment *waiter = first && event->handle ? malloc(sizeof *waiter) : NULL;

    if (!waiter)
        return hangs;
    *waiter = (struct attachment){
        .waiter = {{queue->handle, queue->serial}, event->handle, 0, event->command}};
    driver->clRetainEvent(event->handle);

    struct object *held = objects_lock(event->handle);

    if (held)
        held->holds++;
    objects_unlock(event->handle);

    /* It may have been set meanwhile, since the driver must not be called under the lock. */
    struct object *gate = objects_lock(identity.handle);
    bool stands = is_gate(gate, identity);
    cl_int status = waiter->waiter.gate_status = stands ? gate->status : 0;

    if (stands && !status) {
        waiter->next = gate->attachments;
        gate->attachments = waiter;
    }
    objects_unlock(identity.handle);
    if (status)
        hand_to_queue(waiter);
    else if (!stands)
        waiters_drop(waiter);
    return true;
}

void waiters_follow(const cl_event *wait_list, size_t count, const struct object *event)
{
    struct object queue, awaited;

    if (!objects_get(event->parent, &queue))
        return;
    for (size_t i = 0; i < count; i++) {
        if (!objects_get(wait_list[i], &awaited) || awaited.kind != KIND_EVENT)
            continue;

        struct identity gate =
            awaited.user_event ? (struct identity){awaited.handle, awaited.serial} : awaited.gate;

        if (!gate.handle || !wait_at(gate, &queue, event))
            continue;

        struct object *known = objects_lock(event->handle);

        if (known)
            known->gate = gate;
        objects_unlock(event->handle);
    }
}

static struct attachment *take_from_queue(cl_command_queue handle)
{
    struct object *queue = objects_lock(handle);
    struct attachment *waiters = NULL;

    if (queue && queue->kind == KIND_QUEUE) {
        waiters = queue->attachments;
        queue->attachments = NULL;
    }
    objects_unlock(handle);
    return waiters;
}

static void mark_reported(const void *handle)
{
    struct object *event = objects_lock(handle);

    if (event && !event->user_event)
        event->settled = true;
    objects_unlock(handle);
}

void waiters_report(const struct call *call, cl_command_queue queue)
{
    struct attachment *waiters = user_event_failed ? take_from_queue(queue) : NULL;
    bool reported = false;

    for (struct attachment *next; waiters; waiters = next) {
        cl_event event = waiters->waiter.event;
        cl_int status = ASK(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);

        next = waiters->next;
        waiters->next = NULL;
        /* One record a call: the first is the root cause. */
        if (status < 0 && !reported) {
            reported = true;
            mark_reported(event);
            explain_ended_command(call, queue, &waiters->waiter.command,
                                  waiters->waiter.gate_status);
        }
        if (status > CL_COMPLETE)
            hand_to_queue(waiters);
        else
            waiters_drop(waiters);
    }
}

void waiters_reported(const struct object *event)
{
    struct attachment *waiters = event->holds ? take_from_queue(event->parent) : NULL;

    mark_reported(event->handle);
    for (struct attachment *next; waiters; waiters = next) {
        next = waiters->next;
        waiters->next = NULL;
        if (waiters->waiter.event == event->handle)
            waiters_drop(waiters);
        else
            hand_to_queue(waiters);
    }
}

void waiters_event_info(struct call *call)
{
    uint64_t name = call->values[1].number;
    void *answer = call->values[3].pointer;
    struct object event;

    if (!answer)
        return;
    if (name == CL_EVENT_REFERENCE_COUNT && objects_get(call->values[0].pointer, &event))
        *(cl_uint *)answer -= event.holds;
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)answer < 0 &&
        objects_get(call->values[0].pointer, &event) && !event.user_event && !event.settled)
        explain_polled(call, &event, *(cl_int *)answer);
}

/* Before the call, because that wakes the threads which wait. */
void waiters_before_user_status(struct call *call)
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
        waiters->waiter.gate_status = status;
        hand_to_queue(waiters);
    }
}

void waiters_user_status_set(struct call *call)
{
    struct object *event = objects_lock(call->values[0].pointer);
    struct attachment *waiters = NULL;

    if (event && event->user_event && !event->settled && event->serial == call->spare.mark) {
        event->settled = true;
        event->status = (cl_int)call->values[1].number;
        objects_open_user_events--;
        waiters = event->attachments;
        event->attachments = NULL;
    }
    objects_unlock(call->values[0].pointer);
    waiters_drop(waiters);
}

/* Events, and the commands that fail after the call that enqueued them has returned. */
#include "why.h"

#include "opencl/state/notes.h"
#include "opencl/state/startup.h"
#include "opencl/state/waiters.h"

#include <string.h>

enum { STATUS_UNKNOWN = CL_QUEUED + 1 };

/* This query may take a lock of the driver's threads, which in a forked child is held for good. */
static cl_int status_of(const struct tracked *event)
{
    cl_int status = STATUS_UNKNOWN;

    if (event->facts.user_event && event->facts.settled)
        return event->facts.status;
    if (!startup_was_in_parent())
        driver->clGetEventInfo(event->handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                               &status, NULL);
    return status;
}

static void tell_command(struct text *text, const struct command *command)
{
    text_append_format(text, "%s", command->call ? command->call : "a command");
    if (command->kernel[0])
        text_append_format(text, " of kernel '%s'", command->kernel);
}

static void tell_status(struct text *text, cl_int status)
{
    const char *name = name_of_code(status);

    text_append_format(text, "status %d", status);
    /* Programs and PoCL use -1 for any failure, not for a missing device. */
    if (name && status != -1)
        text_append_format(text, " (%s)", name);
}

static void tell_failure(struct text *text, const struct tracked *event, cl_int status)
{
    if (event->facts.user_event) {
        text_append_format(text, "a user event that was set to the negative ");
        tell_status(text, status);
        return;
    }
    text_append_format(text, "the event of ");
    tell_command(text, &event->facts.command);
    text_append_format(text, ", which failed with ");
    tell_status(text, status);

    objects_lock();

    const struct facts *gate = facts_of(tracked_find_same(event->facts.gate, KIND_EVENT));
    cl_int gate_status = gate ? gate->status : 0;

    objects_unlock();
    if (gate_status < 0) {
        text_append_format(text, " after waiting for a user event that was set to ");
        tell_status(text, gate_status);
    }
    waiters_reported(event);
}

void check_failed_events(struct why *why)
{
    const char *name = why_has(why, "event_list") ? "event_list" : "event_wait_list";
    const union value *list = call_named(why->call, name);
    struct tracked event;
    cl_event handle;

    for (size_t i = 0; list && i < list[-1].number && i < LONGEST_LIST; i++) {
        if (!PEEK_ELEMENT(&handle, list->pointer, i))
            return;
        if (!tracked_get(handle, KIND_EVENT, &event))
            continue;

        cl_int status = status_of(&event);

        if (status < 0 &&
            why_broken(why, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "%s[%zu] is ", name, i))
            tell_failure(&why->text, &event, status);
    }
}

/* Records the text and closes it. */
static void report_late(const struct call *call, cl_platform_id platform, cl_int code,
                        struct text *text)
{
    notes_take_driver_text(text, true);
    call_report(call->entry->name, platform, code, 0, text->data);
    text_free(text);
}

void explain_ended_command(const struct call *call, cl_command_queue queue,
                           const struct command *command, cl_int gate_status)
{
    struct tracked object;
    struct text text;

    tracked_get(queue, KIND_QUEUE, &object);
    text_start(&text, MESSAGE_LIMIT);
    text_append_format(&text, "the call returned success, but ");
    tell_command(&text, command);
    text_append_format(&text,
                       " on its queue failed after waiting for a user event that was set to ");
    tell_status(&text, gate_status);
    report_late(call, object.platform, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, &text);
}

void explain_polled(const struct call *call, const struct tracked *event, cl_int status)
{
    struct text text;

    text_start(&text, MESSAGE_LIMIT);
    text_append_format(&text, "the call returned success, but this is ");
    tell_failure(&text, event, status);
    report_late(call, event->platform, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, &text);
}

void explain_failed_launch(const struct call *call, cl_platform_id platform,
                           const struct command *launch, cl_int code)
{
    struct text text;

    text_start(&text, MESSAGE_LIMIT);
    text_append_format(
        &text, "kernel '%s': it was enqueued, and failed when the sync option waited for it",
        launch->kernel);
    report_late(call, platform, code, &text);
}

static const char *as_progress(cl_int status)
{
    static const char *const names[] = {[CL_COMPLETE] = "CL_COMPLETE",
                                        [CL_RUNNING] = "CL_RUNNING",
                                        [CL_SUBMITTED] = "CL_SUBMITTED",
                                        [CL_QUEUED] = "CL_QUEUED"};

    return status >= 0 && status <= CL_QUEUED ? names[status] : "no status";
}

void explain_user_status(struct why *why)
{
    cl_int wanted = (cl_int)why_number(why, "execution_status");
    struct tracked event;

    if (wanted > CL_COMPLETE)
        why_broken(why, CL_INVALID_VALUE,
                   "execution_status is %d (%s), but must be CL_COMPLETE (0) or negative", wanted,
                   as_progress(wanted));
    if (!why_tracked(why, "event", &event))
        return;
    if (event.facts.command.call && !event.facts.user_event) {
        if (why_broken(why, CL_INVALID_EVENT,
                       "event is not a user event from clCreateUserEvent; it belongs to "))
            tell_command(&why->text, &event.facts.command);
        return;
    }

    cl_int status = status_of(&event);

    if (status <= CL_COMPLETE)
        why_broken(why, CL_INVALID_OPERATION,
                   "the user event's status was already set to %s, and can be set only once",
                   status ? phrase(why, "%d", status) : "CL_COMPLETE");
}

void explain_event_callback(struct why *why)
{
    cl_int type = (cl_int)why_number(why, "command_exec_callback_type");

    if (type < CL_COMPLETE || type > CL_SUBMITTED)
        why_broken(why, CL_INVALID_VALUE,
                   "command_exec_callback_type is %s, but must be CL_SUBMITTED, CL_RUNNING or "
                   "CL_COMPLETE",
                   type == CL_QUEUED ? "CL_QUEUED (3)" : as_constant(why, (cl_uint)type));
}

void explain_profiling(struct why *why)
{
    const cl_int code = CL_PROFILING_INFO_NOT_AVAILABLE;
    struct tracked event;

    if (!why_tracked(why, "event", &event) || why->code != code)
        return;
    if (event.facts.user_event) {
        why_broken(why, code, "event is a user event, and those have no profiling times");
        return;
    }

    cl_int status = status_of(&event);

    if (event.facts.command.call && !event.facts.profiled) {
        why_broken(why, code, "the queue that ran %s was created without CL_QUEUE_PROFILING_ENABLE",
                   event.facts.command.call);
    } else if (status > CL_COMPLETE && status != STATUS_UNKNOWN &&
               why_broken(why, code, "the event of ")) {
        tell_command(&why->text, &event.facts.command);
        text_append_format(&why->text,
                           " is still %s, not CL_COMPLETE; wait for it with clWaitForEvents first",
                           as_progress(status));
    } else if (status < 0 && why_broken(why, code, "event is ")) {
        tell_failure(&why->text, &event, status);
    }
}

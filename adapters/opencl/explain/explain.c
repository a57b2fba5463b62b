/* Runs the checks on a failed call and puts the message together. */
#include "why.h"

#include "opencl/state/notes.h"

#include <string.h>

/* NVIDIA's code for a kernel that went out of bounds. */
enum { ILLEGAL_ACCESS_NV = -9999 };

static void learn_from(struct why *why, const void *handle, enum kind kind)
{
    struct object object;

    if (!objects_get(handle, &object) || !kinds_agree(object.kind, kind))
        return;
    if (!why->platform)
        why->platform = object.platform;
    /* Not every driver keeps a context alive for the sake of an event or a sampler. */
    if (!why->context &&
        ((kind != KIND_EVENT && kind != KIND_SAMPLER) || is_live(object.context, KIND_CONTEXT)))
        why->context = object.context;
    if (!why->queue && kind == KIND_QUEUE)
        why->queue = object.handle;
    if (!why->queue && kind == KIND_EVENT && is_live(object.parent, KIND_QUEUE))
        why->queue = object.parent;
    if (!why->device_count && (kind == KIND_DEVICE || object.device)) {
        why->devices[0] = kind == KIND_DEVICE ? object.handle : object.device;
        why->device_count = 1;
    }
}

static void find_surroundings(struct why *why)
{
    const struct entry *entry = why->call->entry;

    for (size_t i = 0; i < entry->count; i++) {
        const struct parameter *parameter = &entry->parameters[i];
        void *handle = why->call->values[i].pointer;
        bool leads_list = parameter->role == ROLE_LIST && parameter->detail && !why->platform;

        if (parameter->role == ROLE_HANDLE || (leads_list && peek(&handle, handle, sizeof handle)))
            learn_from(why, handle, parameter->detail);
    }
    if (why->context && !why->device_count)
        why->device_count = ASK_ARRAY(why->devices, MAX_DEVICES, clGetContextInfo, why->context,
                                      CL_CONTEXT_DEVICES);
}

static void tell_string(struct text *text, const char *string)
{
    text_append_format(text, "\"");
    peek_string(text, string);
    text_append_format(text, "\"");
}

static void tell_pointer(struct why *why, struct text *text, const struct parameter *parameter,
                         const void *pointer)
{
    size_t sizes[3], count = parameter->role == ROLE_RANGE ? why_size(why, "work_dim") : 3;
    bool holds_sizes = parameter->role == ROLE_RANGE || parameter->role == ROLE_TRIPLE;

    if (!pointer)
        text_append_format(text, "NULL");
    else if (parameter->role == ROLE_STRING)
        tell_string(text, pointer);
    else if (holds_sizes && count >= 1 && count <= 3 && peek(sizes, pointer, count * sizeof *sizes))
        text_append_format(text, "{%s}", as_sizes(why, sizes, count, ", "));
    else if (parameter->role == ROLE_HANDLE && !is_live(pointer, parameter->detail) &&
             objects_released_kind(pointer))
        text_append_format(text, "%p (released)", pointer);
    else
        text_append_format(text, "%p", pointer);
}

static void tell_arguments(struct why *why, struct text *text)
{
    for (size_t i = 0; i < why->call->entry->count; i++) {
        const struct parameter *parameter = &why->call->entry->parameters[i];
        union value value = why->call->values[i];

        text_append_format(text, "%s%s=", i ? ", " : "", parameter->name);
        if (parameter->role == ROLE_SIGNED)
            text_append_format(text, "%" PRId64, (int64_t)value.number);
        else if (parameter->role == ROLE_CONSTANT)
            text_append_format(text, "%s", as_constant(why, value.number));
        else if (parameter->role == ROLE_FLAGS)
            tell_flags(text, parameter->detail, value.number);
        else if (parameter->role < ROLE_POINTER)
            text_append_format(text, "%s", as_size(why, value.number));
        else
            tell_pointer(why, text, parameter, value.pointer);
    }
}

/* Whether drivers use the code for a fault in a command that was enqueued earlier. */
static bool may_be_late(const struct why *why)
{
    switch (why->code) {
    case CL_OUT_OF_RESOURCES:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_DEVICE_NOT_AVAILABLE:
    case ILLEGAL_ACCESS_NV:
        return why->queue != NULL;
    default:
        return false;
    }
}

static void tell_no_cause(struct why *why, struct text *text)
{
    struct object queue;

    text_append_format(text, "no cause found in the arguments (");
    tell_arguments(why, text);
    text_append_format(text, ")");
    if (may_be_late(why) && objects_get(why->queue, &queue) && queue.command.call)
        text_append_format(
            text,
            "; earlier commands can fail late, and the last kernel launched on this queue "
            "was '%s' (urlast run --sync checks each launch)",
            queue.command.kernel);
}

static void search(struct why *why)
{
    explainer *const checks[] = {
        check_platforms,           check_handles, check_parameters,    check_command_buffer,
        why->call->entry->explain, check_query,   check_failed_events, check_memory_in_use};

    find_surroundings(why);
    for (size_t i = 0; i < COUNT(checks) && why->rank != RANK_PROVEN; i++)
        if (checks[i])
            checks[i](why);
}

static void compose(struct why *why, struct text *message)
{
    struct object kernel;

    if (objects_get(why_handle(why, "kernel"), &kernel) && kernel.command.kernel[0])
        text_append_format(message, "kernel '%s': ", kernel.command.kernel);
    if (why->rank == RANK_NONE)
        tell_no_cause(why, message);
    else
        text_append_format(message, "%s", why->text.data);
    notes_add_null_result(why->call, why->rank == RANK_NONE ? "no cause found" : message->data);
    notes_take_driver_text(message, may_be_late(why));
}

void explain_call(const struct call *call)
{
    struct why why = {.call = call, .code = call->code};
    bool no_code = call->entry->no_code;
    struct text message;

    text_start(&why.text, MESSAGE_LIMIT);
    text_start(&message, MESSAGE_LIMIT);
    if (no_code)
        text_append_format(&message, "returned NULL: ");
    driver_probing = true;
    search(&why);
    compose(&why, &message);
    driver_probing = false;
    call_report(call->entry->name, why.platform, no_code ? why.found_code : call->code,
                no_code ? UR_RECORD_NO_CODE : 0, message.data);
    text_free(&message);
    text_free(&why.text);
}

/* Runs the checks on a failed call and puts the message together. */
#include "why.h"

#include "opencl/state/notes.h"
#include "opencl/state/startup.h"

#include <string.h>

/* NVIDIA's code for a kernel that went out of bounds. */
enum { ILLEGAL_ACCESS_NV = -9999 };

static void learn_from(struct why *why, const void *handle, enum kind kind)
{
    struct tracked object;

    if (!tracked_recall(handle, kind, &object))
        return;
    if (!why->platform)
        why->platform = object.platform;
    if (!why->queue && kind == KIND_EVENT)
        why->queue = object.parent;
    /* Not every driver keeps a context alive for the sake of an event or a sampler. */
    if (!object.alive || kind == KIND_EVENT || kind == KIND_SAMPLER)
        return;
    if (!why->context && is_live(object.context, KIND_CONTEXT))
        why->context = object.context;
    if (!why->queue && kind == KIND_QUEUE)
        why->queue = object.handle;
    /* A queue that a call names stands in for the command buffer's own. */
    if (object.device && (!why->device_count || why->queue == handle)) {
        why->devices[0] = object.device;
        why->device_count = 1;
    }
}

static void use_listed_devices(struct why *why, const void *list, uint64_t count)
{
    if (count > MAX_DEVICES || !peek(why->devices, list, (size_t)count * sizeof *why->devices))
        return;
    for (size_t i = 0; i < count; i++)
        if (!is_live(why->devices[i], KIND_DEVICE))
            return;
    why->device_count = (cl_uint)count;
    why->devices_name = "the device list";
}

/* Returns false if the call names no device. */
static bool use_named_devices(struct why *why)
{
    for (size_t i = 0; i < why->call->entry->count; i++) {
        const struct parameter *parameter = &why->call->entry->parameters[i];
        const union value *value = &why->call->values[i];

        if (parameter->role == ROLE_HANDLE && parameter->detail == KIND_DEVICE && value->pointer) {
            use_listed_devices(why, &value->pointer, 1);
            return true;
        }
        if (parameter->role == ROLE_LIST && parameter->detail == KIND_DEVICE && value->pointer &&
            value[-1].number) {
            use_listed_devices(why, value->pointer, value[-1].number);
            return true;
        }
    }
    return false;
}

static void find_devices(struct why *why)
{
    cl_program program = why_handle(why, "program");
    struct tracked kernel;

    /* With a queue that is not known, neither is the device. */
    if (why->device_count || use_named_devices(why) || why_has(why, "command_queue"))
        return;
    if (why_tracked(why, "kernel", &kernel) && is_live(kernel.parent, KIND_PROGRAM))
        program = kernel.parent;
    why->devices_name = program ? "the program's set of devices" : "the context";
    if (program)
        why->device_count =
            ASK_ARRAY(why->devices, MAX_DEVICES, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    else if (why->context)
        why->device_count = ASK_ARRAY(why->devices, MAX_DEVICES, clGetContextInfo, why->context,
                                      CL_CONTEXT_DEVICES);
}

/* PoCL 3.1 frees a sub-device that queues still use. Intel's driver builds for one that only a
 * context keeps, but answers no query about it, and that must not be taken for a lack of features.
 */
static void set_aside_released_devices(struct why *why)
{
    struct tracked device;

    for (cl_uint i = 0; i < why->device_count; i++)
        if (tracked_recall(why->devices[i], KIND_DEVICE, &device) && !device.alive)
            why->device_count = 0;
    why->devices_found = why->device_count;
    for (cl_uint i = 0; i < why->device_count; i++)
        if (!ASK(cl_device_type, clGetDeviceInfo, why->devices[i], CL_DEVICE_TYPE))
            why->device_count = 0;
}

/* Asks the driver nothing. */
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
        return why->queue && !why->call->entry->repeat;
    default:
        return false;
    }
}

OUT_OF_LINE static void tell_no_cause(struct why *why, struct text *text)
{
    struct tracked queue;

    text_append_format(text, "no cause found in the arguments (");
    tell_arguments(why, text);
    text_append_format(text, ")");
    /* Behind a command that waits for a user event, the launch may never have begun. */
    if (may_be_late(why) && tracked_get(why->queue, KIND_QUEUE, &queue) &&
        queue.facts.command.call && !queue.facts.holds)
        text_append_format(
            text,
            "; earlier commands can fail late, and the last kernel launched on this queue "
            "was '%s' (urlast run --sync checks each launch)",
            queue.facts.command.kernel);
}

/* The checks that ask the driver nothing. */
static void search_while_starting(struct why *why)
{
    why->context = NULL;
    why->queue = NULL;
    why->device_count = 0;
    check_handles(why);
    check_parameters(why);
    if (why_has(why, "device_type"))
        why_doubt(why, CL_DEVICE_NOT_FOUND,
                  "no device of type %s was found while another thread was asking for devices too; "
                  "a driver that is still starting may leave some out",
                  as_flags(why, FLAGS_DEVICE, why_number(why, "device_type")));
}

OUT_OF_LINE static void search(struct why *why)
{
    explainer *const checks[] = {
        check_platforms,           check_handles, check_parameters,    check_command_buffer,
        why->call->entry->explain, check_query,   check_failed_events, check_memory_in_use};

    find_surroundings(why);
    if (startup_may_be_running(why->platform)) {
        search_while_starting(why);
        return;
    }
    find_devices(why);
    set_aside_released_devices(why);
    for (size_t i = 0; i < COUNT(checks) && why->rank != RANK_PROVEN; i++)
        if (checks[i])
            checks[i](why);
}

OUT_OF_LINE static void compose(struct why *why)
{
    struct text *message = &why->message;
    struct tracked kernel;

    if (why->call->entry->no_code)
        text_append_format(message, "returned NULL: ");
    if (why_tracked(why, "kernel", &kernel) && kernel.facts.command.kernel[0])
        text_append_format(message, "kernel '%s': ", kernel.facts.command.kernel);
    if (why->rank == RANK_NONE)
        tell_no_cause(why, message);
    else
        text_append_format(message, "%s", why->text.data);
    notes_add_null_result(why->call, why->rank == RANK_NONE ? "no cause found" : message->data);
    notes_take_driver_text(message, may_be_late(why));
}

/* A search is too large for a small stack. One is kept in reserve, since running out of memory is a
 * failure to explain too. It is all zeros when idle, and so hides no leak. */
static struct why reserve;
static atomic_flag reserve_taken = ATOMIC_FLAG_INIT;

static struct why *why_create(const struct call *call)
{
    struct why *why = atomic_flag_test_and_set(&reserve_taken) ? calloc(1, sizeof *why) : &reserve;

    if (!why)
        return NULL;
    why->call = call;
    why->code = call->code;
    why->devices_name = "the driver";
    text_start(&why->text, MESSAGE_LIMIT);
    text_start(&why->message, MESSAGE_LIMIT);
    return why;
}

static void why_destroy(struct why *why)
{
    text_free(&why->message);
    text_free(&why->text);
    if (why != &reserve) {
        free(why);
        return;
    }
    memset(why, 0, sizeof *why);
    atomic_flag_clear(&reserve_taken);
}

void explain_call(const struct call *call)
{
    struct why *why = why_create(call);
    bool no_code = call->entry->no_code;
    uint32_t flags = no_code ? UR_RECORD_NO_CODE : 0;

    if (!why) {
        call_report(call->entry->name, NULL, call->code, flags,
                    "no cause found, as there was no memory to look for one");
        return;
    }
    driver_probing = true;
    search(why);
    compose(why);
    driver_probing = false;
    call_report(call->entry->name, why->platform, no_code ? why->found_code : call->code, flags,
                why->message.data);
    why_destroy(why);
}

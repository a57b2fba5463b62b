#include "call.h"

#include "opencl/explain/explain.h"
#include "opencl/state/commands.h"
#include "opencl/state/notes.h"
#include "opencl/state/track.h"

#include <errno.h>
#include <string.h>

union value *call_named(const struct call *call, const char *name)
{
    for (size_t i = 0; name && i < call->entry->count; i++) {
        const char *candidate = call->entry->parameters[i].name;

        if (candidate == name || (*candidate == *name && strcmp(candidate, name) == 0))
            return &call->values[i];
    }
    return NULL;
}

union value *call_with_role(const struct call *call, enum role role)
{
    for (size_t i = 0; i < call->entry->count; i++)
        if (call->entry->parameters[i].role == role)
            return &call->values[i];
    return NULL;
}

uint64_t call_number(const struct call *call, const char *name)
{
    const union value *value = call_named(call, name);

    return value ? value->number : 0;
}

void *call_pointer(const struct call *call, const char *name)
{
    const union value *value = call_named(call, name);

    return value ? value->pointer : NULL;
}

void call_prepare(struct call *call)
{
    int saved_errno = errno;

    if (entry_enqueues(call->entry))
        commands_before(call);
    if (call->entry->before)
        call->entry->before(call);
    errno = saved_errno;
}

bool call_refuse(struct call *call)
{
    int64_t native;

    if (driver_probing || !UR_REFUSE(call->entry->name, &native))
        return false;

    int saved_errno = errno;

    call->code = (cl_int)native;
    notes_add_null_result(call, "injected");
    if (call->entry->refused)
        call->entry->refused(call);
    errno = saved_errno;
    return true;
}

void call_succeeded(struct call *call)
{
    int saved_errno = errno;
    const struct entry *entry = call->entry;

    if (entry->makes)
        track_made(call, call->result, entry->makes);
    if (entry_enqueues(entry))
        commands_enqueued(call);
    if (entry->after)
        entry->after(call);
    errno = saved_errno;
}

void call_failed(struct call *call)
{
    int saved_errno = errno;

    /* An explanation gives the arguments as the program did. */
    for (size_t i = 0; i < call->entry->count; i++)
        if (call->entry->parameters[i].role >= ROLE_POINTER &&
            call->values[i].pointer == &call->spare)
            call->values[i].pointer = NULL;
    /* A link that fails may still return a program, to carry the log. */
    if (call->entry->makes == KIND_PROGRAM && call->result)
        track_made(call, call->result, KIND_PROGRAM);
    if (call->entry->undo)
        call->entry->undo(call);
    if (!driver_probing)
        explain_call(call);
    errno = saved_errno;
}

cl_int call_failed_with(const struct entry *entry, union value *values, void *function, cl_int code)
{
    call_failed(
        &(struct call){.entry = entry, .values = values, .function = function, .code = code});
    return code;
}

void call_report(const char *name, cl_platform_id platform, cl_int code, uint32_t flags,
                 const char *detail)
{
    ur_failure_t failure = {.platform = (ur_platform_handle_t)platform,
                            .native = code,
                            .flags = UR_RECORD_HOOKED | flags,
                            .call = name};

    if (flags & UR_RECORD_NO_CODE) {
        failure.result = code == CL_SUCCESS ? UR_RESULT_ERROR_OBJECT_ALLOCATION_FAILURE
                                            : UR_RESULT_ERROR_INVALID_VALUE;
        failure.native = 0;
    }
    ur_link.loader->fail(ur_link.adapter, &failure, detail);
}

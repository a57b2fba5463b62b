#include "recording.h"

void track_recorded(const struct call *call, cl_command_buffer_khr handle,
                    const cl_sync_point_khr *point)
{
    objects_lock();

    struct object *buffer = tracked_find(handle, KIND_COMMAND_BUFFER);

    if (buffer && point && *point > facts_of(buffer)->last_sync_point)
        facts_of(buffer)->last_sync_point = *point;
    /* The command buffer may keep each object that the command names. */
    for (size_t i = 0; buffer && i < call->function->count; i++) {
        const struct parameter *parameter = &call->function->parameters[i];

        if (parameter->role == ROLE_HANDLE && parameter->detail != KIND_COMMAND_BUFFER)
            objects_tie(buffer, tracked_find(call_address(call, parameter), parameter->detail),
                        TIE_MAY_KEEP);
    }
    objects_unlock();
}

void track_finalized(cl_command_buffer_khr handle)
{
    objects_lock();

    struct facts *buffer = facts_of(tracked_find(handle, KIND_COMMAND_BUFFER));

    if (buffer)
        buffer->settled = true;
    objects_unlock();
}

cl_command_queue recording_queue(cl_command_buffer_khr handle)
{
    struct tracked buffer;

    tracked_get(handle, KIND_COMMAND_BUFFER, &buffer);
    return buffer.parent;
}

/* cl_khr_command_buffer. A recorded command also gets the checks of its enqueued twin. */
#include "why.h"

#include "opencl/state/unseen.h"

void explain_command_buffer(struct why *why)
{
    const uint64_t simultaneous_use = 1;
    uint64_t flags = 0, count = why_number(why, "num_queues");
    const struct property_rule rules[] = {{CL_COMMAND_BUFFER_FLAGS_KHR, &flags}, {0}};

    check_properties(why, "properties", sizeof(cl_properties), CL_INVALID_VALUE, rules);
    if (count > 1 && why_devices_lack_extension(why, "cl_khr_command_buffer_multi_device"))
        why_broken(why, CL_INVALID_VALUE, "num_queues is %" PRIu64 ", but %s takes only 1", count,
                   as_devices(why));
    if (flags & ~simultaneous_use)
        why_doubt(why, CL_INVALID_VALUE,
                  "CL_COMMAND_BUFFER_FLAGS_KHR has the bits %#" PRIx64
                  ", which urlast cannot check and the driver may lack",
                  flags & ~simultaneous_use);
}

void explain_recording(struct why *why)
{
    struct tracked buffer;

    if (why_tracked(why, "command_buffer", &buffer) && buffer.facts.settled)
        why_broken(why, CL_INVALID_OPERATION, "command_buffer is already finalized");
}

void check_command_buffer(struct why *why)
{
    struct tracked buffer;
    cl_sync_point_khr point;

    if (!why_has(why, "sync_point") || !why_tracked(why, "command_buffer", &buffer))
        return;
    explain_recording(why);
    if (why_pointer(why, "command_queue") &&
        why_devices_lack_extension(why, "cl_khr_command_buffer_multi_device"))
        why_suspect(why, CL_INVALID_COMMAND_QUEUE,
                    "command_queue must be NULL: the command buffer's own queue is used");
    if (why_pointer(why, "mutable_handle") &&
        (!why_has(why, "kernel") ||
         why_devices_lack_extension(why, "cl_khr_command_buffer_mutable_dispatch")))
        why_suspect(why, CL_INVALID_VALUE, "mutable_handle must be NULL");
    if (!buffer.facts.command.call || unseen_objects_possible())
        return;
    for (size_t i = 0; i < why_number(why, "num_sync_points_in_wait_list") && i < LONGEST_LIST; i++)
        if (PEEK_ELEMENT(&point, why_pointer(why, "sync_point_wait_list"), i) &&
            point > buffer.facts.last_sync_point)
            why_suspect(why, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                        "sync_point_wait_list[%zu] is %u, and the highest sync point that this "
                        "command buffer gave out is %u",
                        i, point, buffer.facts.last_sync_point);
}

void explain_replay(struct why *why)
{
    struct tracked buffer, queue;
    cl_command_queue handle;

    if (!why_tracked(why, "command_buffer", &buffer) || !buffer.facts.command.call)
        return;
    if (!buffer.facts.settled)
        why_broken(why, CL_INVALID_OPERATION,
                   "command_buffer is not finalized; call clFinalizeCommandBufferKHR first");
    if (why_number(why, "num_queues") > 1 &&
        why_devices_lack_extension(why, "cl_khr_command_buffer_multi_device"))
        why_suspect(why, CL_INVALID_VALUE,
                    "num_queues is %" PRIu64 ", and must be 0 or the number it was recorded with",
                    why_number(why, "num_queues"));
    if (!PEEK_ELEMENT(&handle, why_pointer(why, "queues"), 0) ||
        !is_live(buffer.parent, KIND_QUEUE) || !tracked_get(handle, KIND_QUEUE, &queue))
        return;

    cl_bitfield given = ASK(cl_bitfield, clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
    cl_bitfield recorded =
        ASK(cl_bitfield, clGetCommandQueueInfo, buffer.parent, CL_QUEUE_PROPERTIES);

    if (queue.device != buffer.device)
        why_suspect(why, CL_INCOMPATIBLE_COMMAND_QUEUE_KHR,
                    "queues[0] is on another device than the queue it was recorded for");
    if (given != recorded)
        why_suspect(why, CL_INCOMPATIBLE_COMMAND_QUEUE_KHR,
                    "queues[0] has the properties %s, but it was recorded for a queue with %s",
                    as_flags(why, FLAGS_QUEUE, given), as_flags(why, FLAGS_QUEUE, recorded));
}

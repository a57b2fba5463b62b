/* The nine stubs again, writing events to a device log that no kernel has to pass on. */
#include "work_item.h"

#include <urlast/device/append.h>

/* PoCL 3 gives each kernel its own copy of a program's variables, so a build from source has the
 * address compiled in where it can. */
#ifdef URLAST_ITT_LOG_ADDRESS
#define urlast_itt_log ((__global ur_device_log_t *)URLAST_ITT_LOG_ADDRESS)
#define URLAST_ITT_BIND(buffer) (void)(buffer)
#else
static __global ur_device_log_t *__global urlast_itt_log;
#define URLAST_ITT_BIND(buffer) urlast_itt_log = (__global ur_device_log_t *)(buffer)
#endif

void urBindIttLog(urlast_itt_address buffer)
{
    URLAST_ITT_BIND(buffer);
}

void urProbeIttLog(void)
{
    if (urlast_itt_log)
        urlast_itt_log->probed = 1;
}

__kernel void urlast_itt_bind(__global ur_device_log_t *buffer)
{
    URLAST_ITT_BIND(buffer);
}

__kernel void urlast_itt_probe(void)
{
    urProbeIttLog();
}

static URLAST_INLINE void urlast_itt_record(uint event, size_t x, size_t y, size_t z, size_t item,
                                            ulong operand, ulong detail)
{
    __global ur_device_log_t *buffer = urlast_itt_log;
    __global ulong *record =
        buffer ? urlast_reserve(buffer, URLAST_EVENT_WORDS, &buffer->dropped_events) : 0;

    if (!record)
        return;
    record[0] = URLAST_HEAD(URLAST_KIND_EVENT, event, 0, URLAST_EVENT_WORDS);
    record[URLAST_EVENT_GROUP] = x;
    record[URLAST_EVENT_GROUP + 1] = y;
    record[URLAST_EVENT_GROUP + 2] = z;
    record[URLAST_EVENT_ITEM] = item;
    record[URLAST_EVENT_OPERAND] = operand;
    record[URLAST_EVENT_DETAIL] = detail;
}

/* For the annotations that do not say where they come from. */
static URLAST_INLINE void urlast_itt_record_here(uint event, ulong operand, ulong detail)
{
    urlast_itt_record(event, get_group_id(0), get_group_id(1), get_group_id(2),
                      urlast_itt_this_item(), operand, detail);
}

void __itt_offload_wi_start_stub(urlast_itt_group group_id, size_t wi_id, uint wg_size)
{
    urlast_itt_record(URLAST_EVENT_WI_START, group_id[0], group_id[1], group_id[2], wi_id, 0,
                      wg_size);
}

void __itt_offload_wi_finish_stub(urlast_itt_group group_id, size_t wi_id)
{
    urlast_itt_record(URLAST_EVENT_WI_FINISH, group_id[0], group_id[1], group_id[2], wi_id, 0, 0);
}

void __itt_offload_wg_barrier_stub(size_t barrier_id)
{
    urlast_itt_record_here(URLAST_EVENT_WG_BARRIER, barrier_id, 0);
}

void __itt_offload_wi_resume_stub(urlast_itt_group group_id, size_t wi_id)
{
    urlast_itt_record(URLAST_EVENT_WI_RESUME, group_id[0], group_id[1], group_id[2], wi_id, 0, 0);
}

void __itt_offload_sync_acquired_stub(size_t sync_id)
{
    urlast_itt_record_here(URLAST_EVENT_SYNC_ACQUIRED, sync_id, 0);
}

void __itt_offload_sync_releasing_stub(size_t sync_id)
{
    urlast_itt_record_here(URLAST_EVENT_SYNC_RELEASING, sync_id, 0);
}

void __itt_offload_wg_local_range_stub(urlast_itt_address ptr, size_t size)
{
    urlast_itt_record_here(URLAST_EVENT_WG_LOCAL_RANGE, (size_t)ptr, size);
}

void __itt_offload_atomic_op_start_stub(urlast_itt_address object, __itt_atomic_mem_op_t op_type,
                                        __itt_atomic_mem_order_t mem_order)
{
    urlast_itt_record_here(URLAST_EVENT_ATOMIC_OP_START, (size_t)object,
                           (ulong)mem_order << 32 | op_type);
}

void __itt_offload_atomic_op_finish_stub(urlast_itt_address object, __itt_atomic_mem_op_t op_type,
                                         __itt_atomic_mem_order_t mem_order)
{
    urlast_itt_record_here(URLAST_EVENT_ATOMIC_OP_FINISH, (size_t)object,
                           (ulong)mem_order << 32 | op_type);
}

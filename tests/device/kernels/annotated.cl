#ifndef URLAST_DEVICE_ITT_H
#include <urlast/device/itt.h>
#endif

/* As an instrumenting compiler would write it: 4 events for each work-item. */
__kernel void through_wrappers(__global int *total)
{
    __itt_offload_wi_start_wrapper();
    __itt_offload_wg_barrier_wrapper();
    barrier(CLK_GLOBAL_MEM_FENCE);
    __itt_offload_wi_resume_wrapper();
    atomic_inc(total);
    __itt_offload_wi_finish_wrapper();
}

/* As a person would: 9 events for each work-item. */
__kernel void through_user_functions(__global int *total)
{
    __local int scratch[4];
    size_t group[3] = {get_group_id(0), get_group_id(1), get_group_id(2)};
    size_t item = get_global_id(1) * get_global_size(0) + get_global_id(0);

    __itt_offload_wi_start(group, item, (uint)(get_local_size(0) * get_local_size(1)));
    __itt_offload_wg_local_range(scratch, sizeof scratch);
    __itt_offload_wg_barrier(0xb);
    barrier(CLK_LOCAL_MEM_FENCE);
    __itt_offload_wi_resume(group, item);
    __itt_offload_sync_acquired(0xac);
    __itt_offload_atomic_op_start((__global int *)0x1230, __itt_mem_update,
                                  __itt_mem_order_acquire);
    atomic_inc(total);
    __itt_offload_atomic_op_finish(total, __itt_mem_store, __itt_mem_order_release);
    __itt_offload_sync_releasing(0xe1);
    __itt_offload_wi_finish(group, item);
}

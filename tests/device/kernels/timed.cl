#ifndef URLAST_DEVICE_ITT_H
#include <urlast/device/itt.h>
#include <urlast/device/log.h>
#endif

#define LINE \
    "item %d of %u has value %f\n", (int)get_global_id(0), (uint)get_global_size(0), \
        get_global_id(0) * 0.37F

__kernel void print_line(__global ur_device_log_t *out)
{
    UR_PRINTF(LINE);
}

__kernel void capture_line(__global ur_device_log_t *out)
{
    UR_DEVICE_LOG(out, LINE);
}

__kernel void empty_log(__global ur_device_log_t *out)
{
    out->cursor = 0;
}

/* Rounds of a hash, mixed with a neighbour's across a barrier. */
#define WORK(ANNOTATE) \
    __local uint shared[64]; \
    size_t place = get_local_id(0); \
    ANNOTATE(__itt_offload_wi_start_wrapper()); \
    uint value = values[get_global_id(0)] + (uint)place; \
    for (int round = 0; round < 32; round++) \
        value = (value ^ value >> 15) * 0x2c1b3c6dU; \
    shared[place] = value; \
    ANNOTATE(__itt_offload_wg_barrier_wrapper()); \
    barrier(CLK_LOCAL_MEM_FENCE); \
    ANNOTATE(__itt_offload_wi_resume_wrapper()); \
    values[get_global_id(0)] = value + shared[place ^ 1]; \
    ANNOTATE(__itt_offload_wi_finish_wrapper());

#define WITH(call) call
#define WITHOUT(call)

__kernel void bare_work(__global uint *values){WORK(WITHOUT)}

__kernel void annotated_work(__global uint *values)
{
    WORK(WITH)
}

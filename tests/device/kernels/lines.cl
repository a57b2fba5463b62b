#ifndef URLAST_DEVICE_LOG_H
#include <urlast/device/log.h>
#endif

#define SAMPLES(SAY) \
    int i = (int)get_global_id(0); \
    SAY("no arguments\n"); \
    SAY("%d %u %x %ld %lu\n", -i, (uint)i, -i, -5000000000L * i, (ulong)i << 40); \
    SAY("%c %d %5d|%-5d|%05d\n", (char)('a' + i), (short)-i, i, i, i); \
    SAY("%f %.2f %8.3f %e %g\n", i * 0.25F, i * -1.5F, i + 0.125F, 1024.0F * i, i * 0.5F); \
    SAY("%s and %s, 100%%\n", "one", "two");

__kernel void print_samples(__global ur_device_log_t *out){SAMPLES(UR_PRINTF)}

#define CAPTURE(...) UR_DEVICE_LOG(out, __VA_ARGS__)

__kernel void capture_samples(__global ur_device_log_t *out){SAMPLES(CAPTURE)}

__kernel void capture_other_types(__global ur_device_log_t *out)
{
    __local int shared;
    int own;

    UR_DEVICE_LOG_AT(out, UR_DEVICE_WARN, "%p %p %s", (__global char *)0x1230,
                     (__constant char *)0x40, out ? "yes" : "no");
    UR_DEVICE_LOG_AT(out, UR_DEVICE_DEBUG, "%p %p", &shared, &own);
#ifdef cl_khr_fp64
    UR_DEVICE_LOG(out, "%.17g", 0.1);
#endif
}

__kernel void flood(__global ur_device_log_t *out)
{
    UR_DEVICE_LOG(out, "line %lu", get_global_id(0));
}

#line 100 "checked.cl"
__kernel void fail_in_one_item(__global ur_device_log_t *out)
{
    size_t x = get_global_id(0);

    UR_DEVICE_ASSERT(out, x != 37, "%s is %lu, scale %.1f", "x", x, 0.5F);
    barrier(CLK_LOCAL_MEM_FENCE);
    UR_DEVICE_LOG(out, "past the barrier");
}

__kernel void fail_everywhere(__global ur_device_log_t *out)
{
    if (!UR_DEVICE_ASSERT(out, get_global_size(0) == 0))
        return;
    UR_DEVICE_LOG(out, "not reached");
}

__kernel void fail_at_one_point(__global ur_device_log_t *out)
{
    UR_DEVICE_ASSERT(out, get_global_id(0) * get_global_id(1) * get_global_id(2) != 30);
}

__kernel void overwrite_header(__global ur_device_log_t *out)
{
    out->capacity = 0x7fffffff;
}

/* Every macro once. It compiles as OpenCL C, C, CUDA and HIP. */
#ifndef URLAST_DEVICE_LOG_H
#include <urlast/device/log.h>
#endif

#ifndef KERNEL
#define KERNEL extern "C" __global__
#endif

enum colour { RED = 3 };

#define EIGHT(value) value, value, value, value, value, value, value, value
#define FORMATS "%d%d%d%d%d%d%d%d"
#define MOST_ARGUMENTS FORMATS FORMATS FORMATS FORMATS "\n", EIGHT(1), EIGHT(2), EIGHT(3), EIGHT(4)

KERNEL void portable(URLAST_GLOBAL ur_device_log_t *out, int whole, float real)
{
    UR_PRINTF("none\n");
    UR_PRINTF(MOST_ARGUMENTS);
    UR_DEVICE_LOG(out, "none");
    UR_DEVICE_LOG(out, MOST_ARGUMENTS);
    UR_DEVICE_LOG_AT(out, UR_DEVICE_WARN, "%c %d %d %lu %.2f %s %p", (char)'a', whole > 0, RED,
                     (unsigned long)whole, real, whole ? "yes" : "no", (URLAST_GLOBAL char *)0x10);
    UR_DEVICE_ASSERT(out, whole);
    if (!UR_DEVICE_ASSERT(out, real < 0, "real is %g", real))
        return;
    UR_DEVICE_LOG(out, "not reached");
#ifdef EXTRA
    EXTRA;
#endif
}

/* One printf call whose layout the tests read in PTX. It compiles as OpenCL C, C, CUDA and HIP. */
#ifndef URLAST_DEVICE_PRINTF_H
#include <urlast/device/printf.h>
#endif

#ifndef KERNEL
#define KERNEL extern "C" __global__
#endif

KERNEL void packed(char small, float real, int whole, long wide, short last)
{
    UR_PRINTF("%c %f %d %ld %s %d\n", small, real, whole, wide, "text", last);
}

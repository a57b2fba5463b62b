/* Device code for both nvcc and hipcc. */
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__device__ int totals[4];

extern "C" __global__ void fill_rows(int *rows)
{
    rows[threadIdx.x] = totals[threadIdx.x % 4]++;
}

namespace image
{
__global__ void sharpen(int *pixels)
{
    pixels[threadIdx.x] *= 2;
}
} // namespace image

// Each launch fails: its block is too large, if there is a driver at all.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__global__ void plain(float *values)
{
    values[0] = 0;
}

namespace space
{
template <typename T> static __global__ void generic(T *values)
{
    values[0] = 0;
}
} // namespace space

int main()
{
    plain<<<1, 4096>>>(nullptr);               // mark: plain
    space::generic<int><<<1, 4096>>>(nullptr); // mark: generic
    return 0;
}

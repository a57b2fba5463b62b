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

// One launch to a run, since a second would only echo the first one's fault.
int main(int argc, char **)
{
    volatile int which = argc; // or the optimizer merges the launches, and neither has a line

    if (which == 1)
        plain<<<1, 4096>>>(nullptr); // mark: plain
    if (which == 2)
        space::generic<int><<<1, 4096>>>(nullptr); // mark: generic
    return 0;
}

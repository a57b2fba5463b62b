/* Starts the bridge before SYCL, and then writes past an allocation in a kernel. */
#include <sycl/sycl.hpp>
#include <urlast/urlast.h>

int main()
{
    ur_adapter_handle_t bridge;
    uint32_t count;

    if (urFindAdapter("ur", &bridge) || urGetPlatforms(bridge, 0, nullptr, &count))
        return fprintf(stderr, "%s\n", urGetLoaderError()), 2;

    sycl::queue queue(sycl::cpu_selector_v);
    int *cells = sycl::malloc_device<int>(4, queue);

    queue.single_task([=] { cells[5] = 1; }).wait();
    return 0;
}

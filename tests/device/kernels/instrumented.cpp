/* A SYCL program with no annotation of its own. It writes its trace to the file named. */
#include <sycl/sycl.hpp>
#include <urlast/device.h>
#include <urlast/device/itt.h>
#include <urlast/device/printf.h>

static int fail(const char *what)
{
    urPrintLastResult(what);
    return 1;
}

int main(int, char **arguments)
{
    const size_t size = 1 << 20;
    sycl::queue queue{sycl::property::queue::in_order()};
    void *buffer = sycl::malloc_shared(size, queue);
    int *total = sycl::malloc_shared<int>(1, queue);
    ur_adapter_handle_t host;
    ur_platform_handle_t platform;
    ur_device_sinks_t sinks = {};

    if (urFindAdapter("host", &host) || urGetPlatforms(host, 1, &platform, nullptr) ||
        urInitDeviceLog(buffer, size) || urOpenDeviceTrace(arguments[1], &sinks.trace))
        return fail("setting up");
    queue.single_task([=] { urBindIttLog(buffer); });
    queue.single_task([=] { urProbeIttLog(); }).wait();
    if (urCheckIttCollector(platform, buffer))
        return fail("binding");
    /* Those two kernels are instrumented as well. */
    urInitDeviceLog(buffer, size);

    *total = 0;
    queue
        .parallel_for(
            sycl::nd_range<1>(16, 4),
            [=](sycl::nd_item<1> item) {
                sycl::group_barrier(item.get_group());
                sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                    *total)++;
                if (item.get_global_id(0) == 5)
                    UR_PRINTF("%s %d %c %.1f\n", "item", 5, 'x', 0.5F);
            })
        .wait();
    printf("total %d at %p\n", *total, static_cast<void *>(total));
    if (urDrainDeviceLog(platform, buffer, size, &sinks, nullptr) ||
        urCloseDeviceTrace(sinks.trace))
        return fail("draining");
    return 0;
}

/* Makes the SYCL mistake that its argument names, and prints what urlast says of it. */
#include <future>
#include <string>
#include <sycl/backend/opencl.hpp>
#include <sycl/sycl.hpp>
#include <urlast/urlast.h>

/* The launch waits for the buffer, so the runtime's worker makes it once the host task is done. */
static void launch_behind_a_host_task(sycl::queue &queue)
{
    sycl::buffer<int> cells(1);
    std::promise<void> submitted;

    queue.submit([&](sycl::handler &group) {
        sycl::accessor held(cells, group, sycl::write_only_host_task);

        group.host_task([&] { submitted.get_future().wait(); });
    });
    queue.submit([&](sycl::handler &group) {
        sycl::accessor cell(cells, group);

        group.parallel_for(sycl::nd_range<1>(1 << 20, 1 << 20),
                           [=](sycl::nd_item<1>) { cell[0] = 1; });
    });

    uint64_t before = urMarkJournal();

    submitted.set_value();
    /* A thread that waits also tries to launch, and could get there before the worker. */
    while (urMarkJournal() == before)
        std::this_thread::yield();
    queue.wait_and_throw();
}

int main(int argc, char **argv)
{
    ur_adapter_handle_t bridge;
    ur_platform_handle_t platforms[8], platform = nullptr;
    uint32_t count;
    const char *message;

    if (argc != 2 || urFindAdapter("ur", &bridge) || urGetPlatforms(bridge, 8, platforms, &count))
        return fprintf(stderr, "%s\n", urGetLoaderError()), 2;

    sycl::queue queue(sycl::cpu_selector_v, [](const sycl::exception_list &errors) {
        for (const std::exception_ptr &error : errors)
            std::rethrow_exception(error);
    });
    ur_adapter_handle_t intel;

    urPlatformGetInfo(platforms[0], UR_PLATFORM_INFO_ADAPTER, sizeof intel, &intel, nullptr);
    urPlatformCreateWithNativeHandle(
        reinterpret_cast<ur_native_handle_t>(
            sycl::get_native<sycl::backend::opencl>(queue.get_device().get_platform())),
        intel, nullptr, &platform);
    try {
        if (argv[1] == std::string("allocation"))
            printf("sycl: %p\n", sycl::malloc_device(size_t(1) << 50, queue));
        if (argv[1] == std::string("worker"))
            launch_behind_a_host_task(queue);
    } catch (const sycl::exception &error) {
        printf("sycl: %s\n", error.what());
    }

    ur_result_t result = urGetLastResult(platform, &message);

    printf("urlast: %s: %s\n", urGetResultName(result), message);
    return 0;
}

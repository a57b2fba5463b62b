// A program that links the driver and knows nothing of urlast. It prints what it can see.
#include "backends/test_cuda.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>

extern "C" __attribute__((weak)) int hipInit(unsigned flags);

// The dynamic linker fills this in before any hook can run.
static int (*volatile stored_pointer)(int) = cuTestReturn;

static void throw_through_the_driver()
{
    try {
        cuTestCallBack([]() -> int { throw std::runtime_error("thrown"); });
    } catch (const std::runtime_error &error) {
        std::puts(error.what());
    }
}

__attribute__((constructor)) static void before_main()
{
    cuTestReturn(5);
}

int main()
{
    std::printf("%d %d\n", cuInit(3), stored_pointer(700));
    std::printf("weak %d, dlsym %d\n", hipInit != nullptr,
                dlsym(RTLD_DEFAULT, "zeInit") != nullptr);
    std::printf("same address %d\n", dlsym(RTLD_DEFAULT, "cuTestReturn") == (void *)stored_pointer);
    throw_through_the_driver();
    std::atexit([] { cuTestReturn(6); });
    return 3;
}

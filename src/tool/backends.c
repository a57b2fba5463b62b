#include "backends.h"

#include "testing/spelling.h"

const struct backend backends[BACKEND_COUNT] = {
    {"opencl", "libOpenCL"},
    {"cuda", "libcuda,libcudart,libnvrtc,libnvJitLink"},
    {"hip", "libamdhip64,libhiprtc,libamd_comgr"},
    {"level_zero", "libze_loader"},
    {"vulkan", "libvulkan"},
};

const struct backend *backends_find(const char *typed)
{
    for (size_t i = 0; i < BACKEND_COUNT; i++)
        if (spelling_is_name(typed, backends[i].name))
            return &backends[i];
    return NULL;
}

#include "loaded_drivers.h"

#include "base/peek.h"

#include <dlfcn.h>

cl_uint loaded_drivers_find(struct loaded_drivers *drivers)
{
    cl_platform_id platforms[MAX_PLATFORMS];

    *drivers = (struct loaded_drivers){.count = driver_platforms(platforms), .is_learning = true};
    /* Under an ICD loader, every object begins with a pointer to its driver's functions. */
    for (cl_uint i = 0; i < drivers->count; i++) {
        const char *table;

        if (peek(&table, platforms[i], sizeof table))
            peek(&drivers->code[i], table + offsetof(cl_icd_dispatch, clGetPlatformInfo),
                 sizeof drivers->code[i]);
    }
    return drivers->count;
}

static bool in_same_library(const void *one, const void *other)
{
    Dl_info first, second;

    return dladdr(one, &first) && dladdr(other, &second) && first.dli_fbase == second.dli_fbase;
}

bool loaded_drivers_include(struct loaded_drivers *drivers, const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    const void *entry = handle ? dlsym(handle, "clGetExtensionFunctionAddress") : NULL;
    uint64_t own = 0;

    for (cl_uint i = 0; entry && i < drivers->count; i++)
        own |= (uint64_t)in_same_library(entry, drivers->code[i]) << i;
    if (handle)
        dlclose(handle);
    dlerror();
    drivers->traced |= own;
    return drivers->is_learning || own ||
           (entry && (cl_uint)__builtin_popcountll(drivers->traced) < drivers->count);
}

#include "common/hook/names.h"

#include "common/stem.h"

#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const struct hooked_library libraries[] = {
    {"cuda", "libcuda", {"cu"}},
    {"cuda", "libcudart", {"cuda", "__cudaLaunch"}},
    {"cuda", "libnvrtc", {"nvrtc"}},
    {"cuda", "libnvJitLink", {"nvJitLink", "__nvJitLink"}},
    /* HIP 5 has hiprtc inside, and its two extended launches have C++ linkage. */
    {"hip", "libamdhip64", {"hip", "hiprtc", "_Z24hip"}},
    {"hip", "libhiprtc", {"hiprtc"}},
    {"hip", "libamd_comgr", {"amd_comgr_"}},
    {"level_zero", "libze_loader", {"ze", "zes", "zet"}},
    /* The calls that need no handle. With no platform, ocl-icd loads no layer to see them fail. */
    {"opencl", "libOpenCL", {"clGetPlatform", "clGetDeviceI"}},
};

const struct hooked_library *names_find_library(const char *path)
{
    for (size_t i = 0; i < COUNT(libraries); i++)
        if (stem_matches(path, libraries[i].stem))
            return &libraries[i];
    return NULL;
}

bool names_is_hooked(const struct hooked_library *library, const char *symbol)
{
    for (const char *const *prefix = library->prefixes; *prefix; prefix++) {
        size_t length = strlen(*prefix);

        /* The prefix must be a whole word: cudbgGetAPI is no part of the driver API. */
        if (strncmp(symbol, *prefix, length) == 0 &&
            (symbol[length - 1] == '_' || (symbol[length] >= 'A' && symbol[length] <= 'Z')))
            return true;
    }
    return false;
}

void names_simplify(const char *symbol, char name[HOOK_NAME_SIZE])
{
    size_t length;

    if (strncmp(symbol, "_Z", 2) == 0) {
        char *plain;

        length = strtoul(symbol + 2, &plain, 10);
        symbol = plain;
    } else {
        symbol += strspn(symbol, "_");
        /* Outside Comgr, '_' starts a suffix: _v2, _ptsz, _spt, or nvJitLink's _13_2. */
        length = strncmp(symbol, "amd_", 4) == 0 ? strlen(symbol) : strcspn(symbol, "_");
    }
    /* HIP's revisions, as in hipGetDevicePropertiesR0600. */
    if (length > 5 && symbol[length - 5] == 'R' && strspn(symbol + length - 4, "0123456789") == 4)
        length -= 5;
    length = strnlen(symbol, length < HOOK_NAME_SIZE ? length : HOOK_NAME_SIZE - 1);
    *(char *)mempcpy(name, symbol, length) = '\0';
}

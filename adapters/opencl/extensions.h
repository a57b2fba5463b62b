/* Extension functions, which the program looks up by name. */
#ifndef ADAPTERS_OPENCL_EXTENSIONS_H
#define ADAPTERS_OPENCL_EXTENSIONS_H

#include "opencl/calls.h"

/* What a copy of an extension function's entry point leads to. */
struct extension_target {
    void *_Atomic function;
    _Atomic(const cl_icd_dispatch *) beneath; /* of the route that it was last looked up through */
};

extern HIDDEN struct extension_target extension_targets[OPENCL_EXTENSION_COUNT]
                                                       [OPENCL_EXTENSION_COPIES];

/* Replaces the address that a look-up found with one that urlast watches. */
void extensions_wrap(struct call *call, cl_platform_id platform, const char *name);

#endif

/* A runtime that is linked into the program, as nvcc does by default. Its own functions cannot be
 * hooked, so it is seen only in its calls to the driver. */
#ifndef ADAPTERS_CUDA_STATIC_RUNTIME_H
#define ADAPTERS_CUDA_STATIC_RUNTIME_H

#include "explain/call.h"

/* For a dlopen of one of CUDA's libraries from outside them. */
void static_runtime_notice(const char *file, const void *caller);
/* From now on the failures of a static runtime show in its calls to the driver. */
void static_runtime_driver_reached(void);
/* Whether this is a failure that a static runtime expects and handles. */
bool static_runtime_handles(const struct call *call);

#endif

/* What the cuda and hip adapters share. */
#ifndef ADAPTERS_GPU_GPU_H
#define ADAPTERS_GPU_GPU_H

#include "explain/why.h"

/* A context, stream, event, module, function or program. */
typedef void *gpu_handle;

/* Adds the one platform of a backend that has no handle for it, and returns it. */
ur_platform_handle_t gpu_platform(const char *name);

/* False where cudaGetLastError or one of its kin returns a failure that is recorded already. */
bool gpu_is_news(const struct call *call);

/* Attaches a compiler's log: that of a check macro's ur_build_log_t, or that of `owner`, which the
 * named functions of the library that was called can read. */
void gpu_attach_log(struct why *why, gpu_handle owner, const char *get_size, const char *get_text);

#endif

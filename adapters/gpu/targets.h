/* The architectures that device code is built for, and the GPUs that can run it. */
#ifndef ADAPTERS_GPU_TARGETS_H
#define ADAPTERS_GPU_TARGETS_H

#include "base/base.h"

enum { TARGET_NAME_SIZE = 44 };

struct target {
    char name[TARGET_NAME_SIZE]; /* such as "sm_90a", "compute_75" or "gfx90a:xnack-" */
    unsigned ptx_version;        /* 84 for PTX 8.4; 0 for machine code */
};

/* `gpu` is such as "sm_86" or "gfx90a:sramecc+:xnack-". A target of an unknown kind may run. */
bool target_may_run_on(const struct target *target, const char *gpu);
/* The number in a name of NVIDIA's, such as 90 for "sm_90a"; 0 for any other name. */
unsigned target_number(const char *name);

/* The CUDA version that brought a version of PTX: 12040 for 84. It is 0 before PTX 7.0. */
int ptx_first_cuda(unsigned ptx_version);

#endif

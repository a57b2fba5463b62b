/* Why a CUDA call failed. */
#ifndef ADAPTERS_CUDA_CHECKS_H
#define ADAPTERS_CUDA_CHECKS_H

#include "gpu/gpu.h"

extern const struct explainer cuda_explainer;

void explain_compile(struct why *why, gpu_handle program);
void explain_link(struct why *why, gpu_handle linker);

#endif

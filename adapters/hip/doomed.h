/* Early releases of HIP 5 abort on a bundle that has no code for one of the GPUs, and crash when
 * all GPUs are hidden. No call returns then, so the failure is recorded just before. */
#ifndef ADAPTERS_HIP_DOOMED_H
#define ADAPTERS_HIP_DOOMED_H

#include "explain/call.h"

/* After HIP has asked HSA for its agents, which is before it reads the program's bundles. */
void doomed_check_start(const struct call *call);
/* Before the registration of a bundle, which HIP reads at once if it has started. */
void doomed_check_registration(const struct call *call, const void *wrapper);
/* Before a module is loaded. */
void doomed_check_load(const struct call *call);

#endif

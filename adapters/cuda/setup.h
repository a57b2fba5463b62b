/* Causes in the machine, in the choice of device and in the code that was built for it. */
#ifndef ADAPTERS_CUDA_SETUP_H
#define ADAPTERS_CUDA_SETUP_H

#include "explain/why.h"

/* Runs for every failure of the driver and the runtime. */
void explain_setup(struct why *why);

#endif

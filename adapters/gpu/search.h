/* The checks of a failed call to a driver or a runtime. */
#ifndef ADAPTERS_GPU_SEARCH_H
#define ADAPTERS_GPU_SEARCH_H

#include "explain/findings.h"

/* Returns false for an echo, which needs no other check. */
bool gpu_search(struct why *why);
/* Runs after every other check. */
void gpu_conclude_search(struct why *why);

#endif

/* What the files of the layer offer to each other and to the adapter. */
#ifndef ADAPTERS_OPENCL_LAYER_LAYER_H
#define ADAPTERS_OPENCL_LAYER_LAYER_H

#include "call.h"

/* The calls that fault injection can fail, ending with NULL. */
extern const char *const refusable_calls[];

/* Replaces the address that a look-up found with a wrapper's, where there is one. */
void extensions_wrap(struct call *call);

void refused_results(struct call *call);
void refused_binaries(struct call *call);
void refused_build(struct call *call);

#endif

/* What the files of the layer offer to each other and to the adapter. */
#ifndef ADAPTERS_OPENCL_LAYER_LAYER_H
#define ADAPTERS_OPENCL_LAYER_LAYER_H

#include "call.h"
#include "hook/hook.h"
#include "routes.h"

#define TOO_MANY_LOADERS "the process has more than 4 ICD loaders"
enum { DISPATCH_ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

/* wrappers.c */
extern const cl_icd_dispatch route_wrappers[ROUTE_COUNT];
/* By their places in a dispatch table; NULL for a function that has no wrapper. */
extern const char *const core_call_names[DISPATCH_ENTRIES];

/* hooked.c */
extern const struct hook_client opencl_client;
bool hooked_driver_is_loaded(void);
void hooked_note_route_started(void);
/* Returns an address whose failures are recorded, for a function that has no wrapper. */
void *hooked_follow(const char *name, void *function);

/* The calls that fault injection can fail, ending with NULL. */
extern const char *const refusable_calls[];

/* Replaces the address that a look-up found with a wrapper's, where there is one. */
void extensions_wrap(struct call *call);

void refused_results(struct call *call);
void refused_binaries(struct call *call);
void refused_build(struct call *call);

#endif

/* The ways from urlast's wrappers down to the drivers. A process may hold several ICD loaders, and
 * each one that is captured has a route and a set of entry points of its own. */
#ifndef ADAPTERS_OPENCL_ROUTES_H
#define ADAPTERS_OPENCL_ROUTES_H

#include "opencl/calls.h"

enum { ROUTE_COUNT = OPENCL_CORE_COPIES, DISPATCH_ENTRIES = COUNT(opencl_core_names) };
#define TOO_MANY_LOADERS "the process has more than 4 ICD loaders"

struct route {
    cl_icd_dispatch beneath; /* the next layer's functions, or the loader's own */
    atomic_bool is_layered;  /* calls come through the layer, and not through the symbol hook */
    atomic_bool is_started;  /* the loader has loaded its drivers, and their platforms are known */
    /* Which loader it is for. Another library may come to be loaded at the same address. */
    uintptr_t loader_start;
    const void *loader_symbols;
};

extern HIDDEN struct route routes[ROUTE_COUNT];

/* Returns the route of the loader that holds the address. It is a new one if need be, and NULL if
 * all belong to other loaders that are still there. */
struct route *routes_claim(const void *inside_loader);

#endif

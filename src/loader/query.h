/* Routing a platform or an adapter to this thread's record. */
#ifndef LOADER_QUERY_H
#define LOADER_QUERY_H

#include "base/base.h"

/* Lets the adapter bring its record up to date, and returns `slot`. */
unsigned query_refresh(unsigned slot, ur_platform_handle_t platform);
/* The same for the owner of a platform. Returns the loader's slot if it has none. */
unsigned query_route(ur_platform_handle_t platform);
int32_t query_pi_last_error(ur_adapter_handle_t adapter, char **message);

#endif

/* Routing a platform or an adapter to this thread's record. */
#ifndef LOADER_QUERY_H
#define LOADER_QUERY_H

#include "base/base.h"

/* Returns the slot of the platform's owner, refreshed, or the loader's slot if it has none. NULL is
 * the platform of this thread's newest result that names none. */
unsigned query_route(ur_platform_handle_t platform);
int32_t query_pi_last_error(ur_adapter_handle_t adapter, char **message);

#endif

/* Routing a platform or an adapter to this thread's record. */
#ifndef LOADER_QUERY_H
#define LOADER_QUERY_H

#include "loader/registry.h"

/* The refreshes that this thread is inside. One that makes a query of its own is not run again. */
extern HIDDEN THREAD_LOCAL struct refresh_state {
    uint32_t slots;
    ur_platform_handle_t platform;
} refresh_state;

void query_refresh_each(uint32_t slots);

/* For calls that span all adapters. */
static inline void query_refresh_all(void)
{
    uint32_t slots = atomic_load_explicit(&refreshing_slots, memory_order_acquire);

    if (UNLIKELY(slots))
        query_refresh_each(slots);
}

/* Lets the adapter bring its record up to date, and returns `slot`. */
unsigned query_refresh(unsigned slot, ur_platform_handle_t platform);
/* The same for the owner of a platform. Returns the loader's slot if it has none. */
unsigned query_route(ur_platform_handle_t platform);
int32_t query_pi_last_error(ur_adapter_handle_t adapter, char **message);

#endif

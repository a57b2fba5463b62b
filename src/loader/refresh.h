/* Asking an adapter whose backend keeps its own last error to bring its record up to date. */
#ifndef LOADER_REFRESH_H
#define LOADER_REFRESH_H

#include "loader/registry.h"

/* The refreshes that a thread is inside. One that makes a query of its own is not run again. */
struct refresh {
    uint32_t slots;
    ur_platform_handle_t platform; /* of the innermost */
};

/* Refreshes each adapter whose bit is set. `platform` may be NULL. */
void refresh_slots(uint32_t slots, ur_platform_handle_t platform);

static inline void refresh_slot(unsigned slot, ur_platform_handle_t platform)
{
    if (UNLIKELY(adapters[slot].ops.refresh))
        refresh_slots(1U << slot, platform);
}

static inline void refresh_all(void)
{
    uint32_t slots = atomic_load_explicit(&refreshing_slots, memory_order_acquire);

    if (UNLIKELY(slots))
        refresh_slots(slots, NULL);
}

#endif

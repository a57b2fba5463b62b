/* The platform-to-adapter table: open addressing, read with no lock.
 *
 * A handle's hash is a bijection. Its top bits choose a home cell, and a cell holds the other bits,
 * how far it lies from home, and the owner. One atomic word so says everything, and a reader can
 * never pair one platform's handle with another's adapter. */
#ifndef LOADER_PLATFORMS_H
#define LOADER_PLATFORMS_H

#include "base/base.h"

enum {
    CELL_INDEX_BITS = 15,
    CELL_COUNT = 1 << CELL_INDEX_BITS,
    MOST_PLATFORMS = CELL_COUNT / 2,
    /* An owner is a slot, plus this if the adapter has a `refresh` function. */
    OWNER_REFRESHES = SLOT_COUNT,
};

extern HIDDEN _Atomic uint64_t platform_cells[CELL_COUNT];

static inline uint64_t platform_hash(ur_platform_handle_t platform)
{
    return (uintptr_t)platform * UINT64_C(0x9e3779b97f4a7c15);
}

/* The common case, in one load: the platform is in its home cell and needs no refresh. */
static inline bool platform_find_quickly(ur_platform_handle_t platform, unsigned *slot)
{
    uint64_t hash = platform_hash(platform);
    uint64_t cell =
        atomic_load_explicit(&platform_cells[hash >> (64 - CELL_INDEX_BITS)], memory_order_acquire);
    uint64_t owner = cell ^ hash << CELL_INDEX_BITS;

    *slot = (unsigned)owner;
    return owner - 1 < SLOT_COUNT - 1;
}

/* The owner's slot, or the loader's for an unknown platform. */
unsigned platform_find(ur_platform_handle_t platform);

ur_result_t platform_add(ur_adapter_handle_t adapter, ur_platform_handle_t platform,
                         const char *name);
ur_result_t platform_remove(ur_adapter_handle_t adapter, ur_platform_handle_t platform);
/* In the order they were added. Returns how many the adapter has. */
uint32_t platform_list(unsigned slot, uint32_t capacity, ur_platform_handle_t *platforms);

#endif

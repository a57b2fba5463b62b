#include "loader/platforms.h"

#include "base/lock.h"
#include "loader/error.h"
#include "loader/registry.h"
#include "logger/logger.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum {
    OWNER_BITS = 6,
    OWNER_MASK = (1 << OWNER_BITS) - 1,
    /* No platform lies this far from home, so the distance marks a removed one. */
    FARTHEST = (1 << (CELL_INDEX_BITS - OWNER_BITS)) - 1,
    REMOVED = FARTHEST << OWNER_BITS,
    NOWHERE = CELL_COUNT,
};

struct platform {
    TAILQ_ENTRY(platform) siblings;
    ur_platform_handle_t handle;
    char name[];
};

_Atomic uint64_t platform_cells[CELL_COUNT];

/* The rest is read and written under the lock. */
static struct platform *details[CELL_COUNT];
static TAILQ_HEAD(, platform) owned[SLOT_COUNT];
static uint32_t owned_count[SLOT_COUNT], total_count;

LOCK_DEFINE_ORDERED(lock, START_LOADER, NULL);

static unsigned cell_index(uint64_t hash, unsigned distance)
{
    return ((unsigned)(hash >> (64 - CELL_INDEX_BITS)) + distance) % CELL_COUNT;
}

static uint64_t cell_key(uint64_t hash, unsigned distance)
{
    return hash << CELL_INDEX_BITS | (uint64_t)distance << OWNER_BITS;
}

/* Returns the platform's cell, or NOWHERE. */
static unsigned locate(ur_platform_handle_t platform, unsigned *slot)
{
    uint64_t hash = platform_hash(platform), cell;

    for (unsigned distance = 0;
         distance < FARTHEST && (cell = atomic_load(&platform_cells[cell_index(hash, distance)]));
         distance++) {
        if ((cell & ~(uint64_t)OWNER_MASK) == cell_key(hash, distance)) {
            *slot = cell % SLOT_COUNT;
            return cell_index(hash, distance);
        }
    }
    *slot = LOADER_SLOT;
    return NOWHERE;
}

unsigned platform_find(ur_platform_handle_t platform)
{
    unsigned slot;

    locate(platform, &slot);
    return slot;
}

static bool insert(unsigned slot, struct platform *platform)
{
    uint64_t hash = platform_hash(platform->handle);

    for (unsigned distance = 0; distance < FARTHEST && total_count < MOST_PLATFORMS; distance++) {
        unsigned index = cell_index(hash, distance);

        if (details[index])
            continue;
        if (!owned_count[slot]++)
            TAILQ_INIT(&owned[slot]);
        TAILQ_INSERT_TAIL(&owned[slot], platform, siblings);
        total_count++;
        details[index] = platform;
        atomic_store(&platform_cells[index],
                     cell_key(hash, distance) | slot |
                         (adapters[slot].ops.refresh ? OWNER_REFRESHES : 0));
        return true;
    }
    return false;
}

static ur_result_t error_owned(ur_platform_handle_t platform, unsigned owner)
{
    return error_set(UR_RESULT_ERROR_INVALID_OPERATION, "platform %p belongs to adapter '%s'",
                     (void *)platform, adapters[owner].ops.name);
}

ur_result_t platform_add(ur_adapter_handle_t adapter, ur_platform_handle_t platform,
                         const char *name)
{
    KEEP_ERRNO;
    unsigned slot = adapter_slot(adapter), owner = platform_find(platform);

    if (!platform)
        return error_bad_platform("adding a platform", platform);
    if (owner == slot)
        return UR_RESULT_SUCCESS;
    name = name ? name : "";

    size_t name_size = strlen(name) + 1;
    struct platform *added = malloc(sizeof *added + name_size);

    if (!added)
        return error_no_memory("adding a platform");
    added->handle = platform;
    memcpy(added->name, name, name_size);

    lock_take(&lock);
    bool inserted = locate(platform, &owner) == NOWHERE && insert(slot, added);
    lock_drop(&lock);

    if (inserted) {
        logger_print(slot, UR_LOGGER_LEVEL_INFO, "added platform %p, '%s'", (void *)platform, name);
        return UR_RESULT_SUCCESS;
    }
    free(added);
    if (owner == LOADER_SLOT)
        return error_set(UR_RESULT_ERROR_OUT_OF_RESOURCES,
                         "cannot add platform '%s': the limit is %d platforms", name,
                         MOST_PLATFORMS);
    return owner == slot ? UR_RESULT_SUCCESS : error_owned(platform, owner);
}

static void erase(unsigned slot, unsigned index)
{
    TAILQ_REMOVE(&owned[slot], details[index], siblings);
    owned_count[slot]--;
    total_count--;
    free(details[index]);
    details[index] = NULL;
    atomic_store(&platform_cells[index], REMOVED);
    /* No search passes through the end of a run, so the marks there can go. */
    while (atomic_load(&platform_cells[index]) == REMOVED &&
           !atomic_load(&platform_cells[(index + 1) % CELL_COUNT])) {
        atomic_store(&platform_cells[index], 0);
        index = (index - 1) % CELL_COUNT;
    }
}

ur_result_t platform_remove(ur_adapter_handle_t adapter, ur_platform_handle_t platform)
{
    unsigned slot = adapter_slot(adapter), owner;

    lock_take(&lock);
    unsigned index = locate(platform, &owner);

    if (index != NOWHERE && owner == slot)
        erase(slot, index);
    lock_drop(&lock);

    if (index == NOWHERE)
        return error_bad_platform("removing a platform", platform);
    if (owner != slot)
        return error_owned(platform, owner);
    logger_print(slot, UR_LOGGER_LEVEL_INFO, "removed platform %p", (void *)platform);
    return UR_RESULT_SUCCESS;
}

uint32_t platform_list(unsigned slot, uint32_t capacity, ur_platform_handle_t *platforms)
{
    lock_take(&lock);
    uint32_t count = owned_count[slot];
    const struct platform *platform = TAILQ_FIRST(&owned[slot]);

    for (uint32_t i = 0; i < capacity && i < count; i++, platform = TAILQ_NEXT(platform, siblings))
        platforms[i] = platform->handle;
    lock_drop(&lock);
    return count;
}

ur_result_t urGetPlatformName(ur_platform_handle_t platform, const char **name)
{
    unsigned slot;

    if (!name)
        return error_null(__func__, "name");
    lock_take(&lock);
    unsigned index = locate(platform, &slot);

    *name = index == NOWHERE ? "" : details[index]->name;
    lock_drop(&lock);
    return index == NOWHERE ? error_bad_platform(__func__, platform) : UR_RESULT_SUCCESS;
}

ur_result_t urGetPlatformAdapter(ur_platform_handle_t platform, ur_adapter_handle_t *adapter)
{
    unsigned slot = platform_find(platform);

    if (!adapter)
        return error_null(__func__, "adapter");
    *adapter = slot == LOADER_SLOT ? NULL : adapter_handle(slot);
    return *adapter ? UR_RESULT_SUCCESS : error_bad_platform(__func__, platform);
}

#include "loader/registry.h"

#include "base/lock.h"
#include "base/span.h"
#include "loader/decline.h"
#include "logger/logger.h"

#include <dlfcn.h>
#include <string.h>

/* The table as the first adapters of this ABI had it. */
#define SMALLEST_OPS (offsetof(ur_adapter_ops_t, refresh) + sizeof(void (*)(void)))

struct adapter adapters[SLOT_COUNT];
atomic_uint adapter_count;
_Atomic uint32_t refreshing_slots;
_Atomic(ur_injector_t) registry_injectors[MOST_ADDED_INJECTORS + 1];

LOCK_DEFINE_ORDERED(lock, START_LOADER, NULL);

static bool has_injector(void)
{
    return atomic_load(&registry_injectors[0]) ||
           atomic_load(&registry_injectors[MOST_ADDED_INJECTORS]);
}

static void add(const ur_adapter_ops_t *ops, const char *path)
{
    unsigned slot = atomic_load(&adapter_count);
    struct adapter *adapter = &adapters[slot];
    ur_adapter_link_t *link = ops->link;
    int cancel_state;

    memcpy(&adapter->ops, ops, ops->size < sizeof *ops ? ops->size : sizeof *ops);
    adapter->description = (ur_adapter_description_t){ops->name, ops->summary ? ops->summary : "",
                                                      path, ops->code_sets, ops->code_set_count};
    if (link)
        link->loader = &loader_services;
    /* Opening a log file is a cancellation point, and locks are held. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    logger_open(slot, ops->name);
    pthread_setcancelstate(cancel_state, NULL);
    atomic_store(&adapter_count, slot + 1);
    /* After the count, since a hook on another thread may act on the link at once. */
    if (link) {
        __atomic_store_n(&link->adapter, adapter_handle(slot), __ATOMIC_RELEASE);
        __atomic_store_n(&link->injecting, has_injector(), __ATOMIC_RELEASE);
        logger_mirror(slot, &link->log_level);
    }
    if (adapter->ops.refresh)
        atomic_fetch_or(&refreshing_slots, 1U << slot);
    atomic_store(&adapter->ready, true);
}

void registry_start(void)
{
    static const ur_adapter_ops_t loader = {
        .size = sizeof loader, .name = "loader", .summary = "urlast's own errors and log"};

    if (LIKELY(atomic_load(&adapters[LOADER_SLOT].ready)))
        return;

    KEEP_ERRNO;

    lock_take(&lock);
    if (!atomic_load(&adapter_count))
        add(&loader, "");
    lock_drop(&lock);
}

ur_adapter_handle_t registry_find(const char *name)
{
    for (unsigned slot = 0, count = atomic_load(&adapter_count); slot < count; slot++)
        if (atomic_load(&adapters[slot].ready) && strcmp(adapters[slot].ops.name, name) == 0)
            return adapter_handle(slot);
    return NULL;
}

bool registry_clean_name(const char *typed, char clean[NAME_SIZE])
{
    struct span name = span_trim(span_of(typed));

    if (!name.length || name.length >= NAME_SIZE)
        return false;
    for (size_t i = 0; i < name.length; i++) {
        clean[i] = ascii_lower(name.start[i]);
        if (!ascii_in_identifier(clean[i]) && clean[i] != '-')
            return false;
    }
    clean[name.length] = '\0';
    return true;
}

ur_result_t registry_check_abi(const ur_adapter_ops_t *ops, const char *origin)
{
    char clean[NAME_SIZE];

    if (!ops)
        return decline(UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: the adapter's table is NULL",
                       origin);
    if (ops->abi != UR_ADAPTER_ABI)
        return decline(UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                       "%s: adapter ABI is %u, this loader needs %d", origin, ops->abi,
                       UR_ADAPTER_ABI);
    if (ops->size < SMALLEST_OPS)
        return decline(UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                       "%s: the adapter's table has %u bytes, this loader needs at least %zu",
                       origin, ops->size, SMALLEST_OPS);
    if (!ops->link || (ops->code_set_count && !ops->code_sets))
        return decline(UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: the adapter's %s is NULL", origin,
                       ops->link ? "list of code sets" : "link");
    if (!registry_clean_name(ops->name, clean) || strcmp(clean, ops->name) != 0 ||
        strchr(clean, '-'))
        return decline(UR_RESULT_ERROR_INVALID_VALUE,
                       "%s: the adapter's name is '%s', not 1 to %d of a-z, 0-9 and _", origin,
                       ops->name ? ops->name : "", NAME_SIZE - 1);
    return UR_RESULT_SUCCESS;
}

static const char *library_of(const void *address)
{
    Dl_info theirs, ours;

    if (!dladdr(address, &theirs) || !dladdr(adapters, &ours) || theirs.dli_fbase == ours.dli_fbase)
        return "";
    return theirs.dli_fname;
}

static bool is_attached(const ur_adapter_ops_t *ops)
{
    if (!ops || ops->abi != UR_ADAPTER_ABI || ops->size < SMALLEST_OPS || !ops->link)
        return false;

    ur_adapter_handle_t adapter = __atomic_load_n(&ops->link->adapter, __ATOMIC_ACQUIRE);

    return adapter_is_known(adapter) && atomic_load(&adapters[adapter_slot(adapter)].ready);
}

ur_result_t urAttachAdapter(const ur_adapter_ops_t *ops)
{
    if (is_attached(ops))
        return UR_RESULT_SUCCESS;

    KEEP_ERRNO;
    ur_result_t result = registry_check_abi(ops, __func__);

    if (!ops || result != UR_RESULT_SUCCESS)
        return result;

    /* Before the lock: dladdr takes the dynamic linker's, under which constructors call us. */
    const char *path = library_of(ops);

    registry_start();
    lock_take(&lock);
    ur_adapter_handle_t same_name = registry_find(ops->name);
    bool full = atomic_load(&adapter_count) == SLOT_COUNT;

    if (!same_name && !full)
        add(ops, path);
    lock_drop(&lock);

    if (same_name && adapters[adapter_slot(same_name)].ops.link != ops->link)
        return decline(UR_RESULT_ERROR_INVALID_OPERATION,
                       "cannot attach adapter '%s' from '%s': one of that name came from '%s'",
                       ops->name, path, adapters[adapter_slot(same_name)].description.path);
    if (!same_name && full)
        return decline(UR_RESULT_ERROR_OUT_OF_RESOURCES,
                       "cannot attach adapter '%s': the limit is %d adapters", ops->name,
                       SLOT_COUNT - 1);
    if (!same_name)
        logger_print(LOADER_SLOT, UR_LOGGER_LEVEL_INFO, "loaded adapter '%s' (%s)", ops->name,
                     *path ? path : "built in");
    return UR_RESULT_SUCCESS;
}

static void store_injector(unsigned index, ur_injector_t injector)
{
    atomic_store(&registry_injectors[index], injector);
    for (unsigned slot = LOADER_SLOT + 1; slot < atomic_load(&adapter_count); slot++)
        __atomic_store_n(&adapters[slot].ops.link->injecting, has_injector(), __ATOMIC_RELEASE);
}

void urSetInjector(ur_injector_t injector)
{
    lock_take(&lock);
    store_injector(MOST_ADDED_INJECTORS, injector);
    lock_drop(&lock);
}

ur_result_t urAddInjector(ur_injector_t injector)
{
    unsigned index = 0;

    if (!injector)
        return decline_null(__func__, "injector");
    lock_take(&lock);
    while (index < MOST_ADDED_INJECTORS && registry_injectors[index] &&
           registry_injectors[index] != injector)
        index++;
    if (index < MOST_ADDED_INJECTORS)
        store_injector(index, injector);
    lock_drop(&lock);
    if (index == MOST_ADDED_INJECTORS)
        return decline(UR_RESULT_ERROR_OUT_OF_RESOURCES, "%s: the limit is %d injectors", __func__,
                       MOST_ADDED_INJECTORS);
    return UR_RESULT_SUCCESS;
}

const ur_code_t *code_find(const ur_code_set_t *set, int64_t value)
{
    for (size_t i = 0; set && i < set->count; i++)
        if (set->codes[i].value == value)
            return &set->codes[i];
    return NULL;
}

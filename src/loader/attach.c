#include "loader/attach.h"

#include "loader/error.h"
#include "loader/registry.h"
#include "loader/services.h"
#include "logger/logger.h"

#include <dlfcn.h>

/* The table as the first adapters of this ABI had it. */
#define SMALLEST_OPS (offsetof(ur_adapter_ops_t, refresh) + sizeof(void (*)(void)))

ur_result_t attach_check_abi(const ur_adapter_ops_t *ops, const char *origin)
{
    char clean[NAME_SIZE];

    if (!ops)
        return error_set(UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: the adapter's table is NULL",
                         origin);
    if (ops->abi != UR_ADAPTER_ABI)
        return error_set(UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                         "%s: adapter ABI is %u, this loader needs %d", origin, ops->abi,
                         UR_ADAPTER_ABI);
    if (ops->size < SMALLEST_OPS)
        return error_set(UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                         "%s: the adapter's table has %u bytes, this loader needs at least %zu",
                         origin, ops->size, SMALLEST_OPS);
    if (!ops->link || (ops->code_set_count && !ops->code_sets))
        return error_set(UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: the adapter's %s is NULL",
                         origin, ops->link ? "list of code sets" : "link");
    if (!registry_clean_name(ops->name, clean) || strcmp(clean, ops->name) != 0 ||
        strchr(clean, '-'))
        return error_set(UR_RESULT_ERROR_INVALID_VALUE,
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
    ur_result_t result = attach_check_abi(ops, __func__);

    if (!ops || result != UR_RESULT_SUCCESS)
        return result;

    const char *path = library_of(ops);
    ur_adapter_handle_t same_name;
    bool added = registry_add(ops, path, &loader_services, &same_name);

    if (same_name && adapters[adapter_slot(same_name)].ops.link != ops->link)
        return error_set(UR_RESULT_ERROR_INVALID_OPERATION,
                         "cannot attach adapter '%s' from '%s': one of that name came from '%s'",
                         ops->name, path, adapters[adapter_slot(same_name)].description.path);
    if (!same_name && !added)
        return error_set(UR_RESULT_ERROR_OUT_OF_RESOURCES,
                         "cannot attach adapter '%s': the limit is %d adapters", ops->name,
                         SLOT_COUNT - 1);
    if (added)
        logger_print(LOADER_SLOT, UR_LOGGER_LEVEL_INFO, "loaded adapter '%s' (%s)", ops->name,
                     *path ? path : "built in");
    return UR_RESULT_SUCCESS;
}

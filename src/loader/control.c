/* The calls that ask an adapter to do something. */
#include "base/span.h"
#include "loader/decline.h"
#include "loader/platforms.h"
#include "loader/registry.h"

#include <limits.h>

static const ur_adapter_ops_t *ops_of(ur_adapter_handle_t adapter)
{
    return &adapters[adapter_slot(adapter)].ops;
}

static ur_result_t run(ur_result_t (*operation)(void))
{
    KEEP_ERRNO;

    return operation ? operation() : UR_RESULT_SUCCESS;
}

ur_result_t urDescribeAdapter(ur_adapter_handle_t adapter,
                              const ur_adapter_description_t **description)
{
    if (!description)
        return decline_null(__func__, "description");
    *description = adapter_is_known(adapter) ? &adapters[adapter_slot(adapter)].description : NULL;
    return *description ? UR_RESULT_SUCCESS : decline_adapter(__func__, adapter);
}

ur_result_t urGetPlatforms(ur_adapter_handle_t adapter, uint32_t capacity,
                           ur_platform_handle_t *platforms, uint32_t *count)
{
    if (count)
        *count = 0;
    if (!adapter_is_known(adapter))
        return decline_adapter(__func__, adapter);
    if (!platforms && (capacity || !count))
        return decline_null(__func__, capacity ? "platforms" : "count");

    ur_result_t result = run(ops_of(adapter)->discover);
    uint32_t found = platform_list(adapter_slot(adapter), capacity, platforms);

    if (count)
        *count = found;
    if (found)
        return UR_RESULT_SUCCESS;
    if (result != UR_RESULT_SUCCESS || count)
        return result;
    /* With no count to read, success would pass off an unwritten handle as a platform. */
    return decline(UR_RESULT_ERROR_INVALID_PLATFORM, "%s: adapter '%s' has no platform", __func__,
                   ops_of(adapter)->name);
}

ur_result_t urProbeBackend(ur_adapter_handle_t adapter)
{
    if (!adapter_is_known(adapter))
        return decline_adapter(__func__, adapter);
    return run(ops_of(adapter)->probe ? ops_of(adapter)->probe : ops_of(adapter)->discover);
}

static ur_result_t decline_no_hook(ur_adapter_handle_t adapter, const char *what)
{
    return decline(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "adapter '%s' has no hook %s",
                   ops_of(adapter)->name, what);
}

ur_result_t urEnableCapture(ur_adapter_handle_t adapter)
{
    if (!adapter_is_known(adapter))
        return decline_adapter(__func__, adapter);
    if (!ops_of(adapter)->enable_capture)
        return decline_no_hook(adapter, "to switch on; use its check macros");
    return run(ops_of(adapter)->enable_capture);
}

ur_result_t urPrepareLaunch(ur_adapter_handle_t adapter)
{
    if (!adapter_is_known(adapter))
        return decline_adapter(__func__, adapter);
    if (ops_of(adapter)->prepare_launch)
        return run(ops_of(adapter)->prepare_launch);

    bool was_quiet = decline_quietly;

    decline_quietly = true;
    ur_result_t result = decline_no_hook(adapter, "for other programs");

    decline_quietly = was_quiet;
    return result;
}

ur_result_t urSetAdapterOption(ur_adapter_handle_t adapter, const char *name, const char *value)
{
    KEEP_ERRNO;
    char clean[NAME_SIZE], trimmed[PATH_MAX];
    ur_result_t result = UR_RESULT_ERROR_INVALID_ENUMERATION;

    if (!adapter_is_known(adapter))
        return decline_adapter(__func__, adapter);
    if (!name || !value)
        return decline_null(__func__, name ? "value" : "name");
    if (snprintf(trimmed, sizeof trimmed, "%.*s", SPAN_ARGS(span_trim(span_of(value)))) >= PATH_MAX)
        return decline(UR_RESULT_ERROR_INVALID_SIZE,
                       "%s: the value of '%s' is over the limit of %d bytes", __func__, name,
                       PATH_MAX - 1);
    if (ops_of(adapter)->set_option && registry_clean_name(name, clean))
        result = ops_of(adapter)->set_option(clean, trimmed);
    if (result == UR_RESULT_ERROR_INVALID_ENUMERATION)
        return decline(result, "adapter '%s' has no option '%s'", ops_of(adapter)->name, name);
    return result;
}

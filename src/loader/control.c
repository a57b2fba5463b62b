/* The calls that ask an adapter to do something. */
#include "base/setting.h"
#include "base/text.h"
#include "loader/error.h"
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
        return error_null(__func__, "description");
    *description = adapter_is_known(adapter) ? &adapters[adapter_slot(adapter)].description : NULL;
    return *description ? UR_RESULT_SUCCESS : error_bad_adapter(__func__, adapter);
}

ur_result_t urGetPlatforms(ur_adapter_handle_t adapter, uint32_t capacity,
                           ur_platform_handle_t *platforms, uint32_t *count)
{
    if (count)
        *count = 0;
    if (!adapter_is_known(adapter))
        return error_bad_adapter(__func__, adapter);
    if (!platforms && (capacity || !count))
        return error_null(__func__, capacity ? "platforms" : "count");

    ur_result_t result = run(ops_of(adapter)->discover);
    uint32_t found = platform_list(adapter_slot(adapter), capacity, platforms);

    if (count)
        *count = found;
    if (found)
        return UR_RESULT_SUCCESS;
    if (result != UR_RESULT_SUCCESS || count)
        return result;
    /* With no count to read, success would pass off an unwritten handle as a platform. */
    return error_set(UR_RESULT_ERROR_INVALID_PLATFORM, "%s: adapter '%s' has no platform", __func__,
                     ops_of(adapter)->name);
}

ur_result_t urProbeBackend(ur_adapter_handle_t adapter)
{
    if (!adapter_is_known(adapter))
        return error_bad_adapter(__func__, adapter);
    return run(ops_of(adapter)->probe ? ops_of(adapter)->probe : ops_of(adapter)->discover);
}

static ur_result_t error_no_hook(ur_adapter_handle_t adapter, const char *what)
{
    return error_set(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "adapter '%s' has no hook %s",
                     ops_of(adapter)->name, what);
}

ur_result_t urEnableCapture(ur_adapter_handle_t adapter)
{
    if (!adapter_is_known(adapter))
        return error_bad_adapter(__func__, adapter);
    if (!ops_of(adapter)->enable_capture)
        return error_no_hook(adapter, "to switch on; use its check macros");
    return run(ops_of(adapter)->enable_capture);
}

ur_result_t urPrepareLaunch(ur_adapter_handle_t adapter)
{
    if (!adapter_is_known(adapter))
        return error_bad_adapter(__func__, adapter);
    if (ops_of(adapter)->prepare_launch)
        return run(ops_of(adapter)->prepare_launch);

    bool was_quiet = error_set_quiet(true);
    ur_result_t result = error_no_hook(adapter, "for other programs");

    error_set_quiet(was_quiet);
    return result;
}

static ur_result_t set_option(const ur_adapter_ops_t *ops, const char *name, struct span setting)
{
    struct text value;

    text_start(&value, PATH_MAX);
    text_append(&value, setting.start, setting.length);

    ur_result_t result =
        value.lost ? error_no_memory("urSetAdapterOption") : ops->set_option(name, value.data);

    text_free(&value);
    return result;
}

ur_result_t urSetAdapterOption(ur_adapter_handle_t adapter, const char *name, const char *value)
{
    KEEP_ERRNO;
    char clean[NAME_SIZE];
    ur_result_t result = UR_RESULT_ERROR_INVALID_ENUMERATION;

    if (!adapter_is_known(adapter))
        return error_bad_adapter(__func__, adapter);
    if (!name || !value)
        return error_null(__func__, name ? "value" : "name");

    struct span setting = setting_clean(span_of(value));

    if (setting.length >= PATH_MAX)
        return error_set(UR_RESULT_ERROR_INVALID_SIZE,
                         "%s: the value of '%s' is over the limit of %d bytes", __func__, name,
                         PATH_MAX - 1);
    if (ops_of(adapter)->set_option && registry_clean_name(name, clean))
        result = set_option(ops_of(adapter), clean, setting);
    if (result == UR_RESULT_ERROR_INVALID_ENUMERATION)
        return error_set(result, "adapter '%s' has no option '%s'", ops_of(adapter)->name, name);
    return result;
}

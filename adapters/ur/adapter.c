/* The bridge to Intel's Unified Runtime, whose platform handles then work in our queries. */
#include "base/setting.h"
#include "ur/cause.h"
#include "ur/codes.h"
#include "ur/runtime.h"

#include <string.h>
#include <strings.h>
#include <urlast/tool.h>

static ur_result_t discover(void)
{
    ur_result_t result = runtime_start();

    return runtime_backend(0) && urObserveRecords(cause_note_failure)
               ? UR_RESULT_ERROR_OUT_OF_RESOURCES
               : result;
}

static ur_result_t enable_capture(void)
{
    ur_result_t result = discover();
    const struct backend *backend;

    for (unsigned source = 0; result == UR_RESULT_SUCCESS && (backend = runtime_backend(source));
         source++)
        if (*backend->uncaptured && bridge_has_platforms(source))
            result = ur_link.loader->decline(UR_RESULT_ERROR_INVALID_OPERATION, "%s",
                                             backend->uncaptured);
    return result;
}

static ur_result_t set_option(const char *name, const char *value)
{
    static const char *const levels[] = {"debug", "info", "warning", "error", "quiet"};

    if (strcmp(name, "loader") == 0 && *value)
        return runtime_choose(value);
    if (strcmp(name, "loader") == 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_VALUE, "the loader's path is empty");
    if (strcmp(name, "log") != 0)
        return UR_RESULT_ERROR_INVALID_ENUMERATION;
    if (setting_is_off(span_of(value)))
        return runtime_forward_log(UR_LOGGER_LEVEL_QUIET);
    for (unsigned level = 0; level < sizeof levels / sizeof *levels; level++)
        if (strcasecmp(value, levels[level]) == 0)
            return runtime_forward_log((ur_logger_level_t)level);
    return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_VALUE,
                                   "option 'log' is debug, info, warning, error or quiet, not '%s'",
                                   value);
}

static void refresh(ur_platform_handle_t platform)
{
    bridge_refresh(platform, cause_look);
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "ur",
    .summary = "Intel's Unified Runtime, and so SYCL programs built with DPC++",
    .link = &ur_link,
    .code_sets = &ur_code_set,
    .code_set_count = 1,
    .discover = discover,
    .enable_capture = enable_capture,
    .set_option = set_option,
    .refresh = refresh,
};
UR_DEFINE_ADAPTER(ops);

#include "base/setting.h"
#include "checks/checks.h"
#include "codes.h"
#include "enable.h"
#include "explain/explain.h"
#include "opencl/calls.h"
#include "state/commands.h"
#include "state/device_lists.h"
#include "state/startup.h"

#include <string.h>

static ur_result_t decline_with(ur_result_t result, void (*tell)(struct text *text))
{
    struct text reason;

    text_start(&reason, MESSAGE_LIMIT);
    tell(&reason);
    ur_link.loader->decline(result, "%s", reason.data);
    text_free(&reason);
    return result;
}

static ur_result_t discover(void)
{
    bool was_probing = driver_probing;

    driver_probing = true;

    ur_result_t result = driver_start(true);

    if (result == UR_RESULT_SUCCESS && track_platforms() == 0)
        result = decline_with(UR_RESULT_ERROR_UNINITIALIZED, tell_why_no_platform);
    driver_probing = was_probing;
    return result;
}

static ur_result_t probe(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    ur_result_t result = discover();

    if (result != UR_RESULT_SUCCESS)
        return result;
    for (cl_uint i = 0, count = driver_platforms(platforms); i < count; i++) {
        startup_begin_listing();

        cl_uint found = driver_devices(platforms[i], devices);

        startup_end_listing(platforms[i]);
        if (found)
            return UR_RESULT_SUCCESS;
    }
    return decline_with(UR_RESULT_ERROR_DEVICE_NOT_FOUND, tell_all_devices);
}

static ur_result_t set_option(const char *name, const char *value)
{
    if (strcmp(name, "sync") != 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_ENUMERATION,
                                       "opencl has no option '%s'; it has 'sync'", name);
    if (!setting_is_off(span_of(value)) && !setting_is_on(span_of(value)))
        return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_VALUE,
                                       "opencl option sync is 0 or 1, not '%s'", value);
    commands_sync = setting_is_on(span_of(value));
    return UR_RESULT_SUCCESS;
}

static ur_result_t check_failed(const ur_failure_t *failure, const void *object)
{
    return explain_checked(&opencl_macro_explainer, failure, object);
}

static const ur_code_set_t code_set = {.name = "opencl",
                                       .call_prefix = "cl",
                                       .codes = opencl_codes,
                                       .count = OPENCL_CODE_COUNT,
                                       .refusable_calls = opencl_cl_refusable,
                                       .default_injection = CL_OUT_OF_RESOURCES};

static const ur_adapter_ops_t ops = {.abi = UR_ADAPTER_ABI,
                                     .size = sizeof ops,
                                     .name = "opencl",
                                     .summary =
                                         "OpenCL, through an ICD loader layer or the symbol hook",
                                     .link = &ur_link,
                                     .code_sets = &code_set,
                                     .code_set_count = 1,
                                     .native_is_pi = true,
                                     .discover = discover,
                                     .probe = probe,
                                     .enable_capture = enable_capture,
                                     .prepare_launch = prepare_launch,
                                     .set_option = set_option,
                                     .check_failed = check_failed};

UR_DEFINE_ADAPTER(ops);

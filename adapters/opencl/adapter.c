#include "base/setting.h"
#include "capture.h"
#include "codes.h"
#include "explain/explain.h"
#include "layer/layer.h"
#include "state/commands.h"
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

    if (result == UR_RESULT_SUCCESS && driver_add_platforms() == 0)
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

static void tell_check(struct text *detail, ur_failure_t *failure, cl_program program)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = driver_platforms(platforms);

    if (count == 0) {
        tell_why_no_platform(detail);
        return;
    }
    driver_add_platforms();
    if (count == 1)
        failure->platform = (ur_platform_handle_t)platforms[0];
    if (failure->native == CL_DEVICE_NOT_FOUND)
        tell_all_devices(detail);
    if (program && failure->native != CL_INVALID_PROGRAM)
        failure->platform = (ur_platform_handle_t)tell_build_logs(detail, program);
}

static ur_result_t check_failed(const ur_failure_t *seen, const void *object)
{
    ur_failure_t failure = *seen;
    bool was_probing = driver_probing;
    struct text detail;

    text_start(&detail, MESSAGE_LIMIT);
    driver_probing = true;
    if (driver_start(false) == UR_RESULT_SUCCESS)
        tell_check(&detail, &failure, (cl_program)object);
    driver_probing = was_probing;

    ur_result_t result =
        ur_link.loader->fail(ur_link.adapter, &failure, detail.length ? detail.data : NULL);

    text_free(&detail);
    return result;
}

static const ur_code_set_t code_set = {.name = "opencl",
                                       .call_prefix = "cl",
                                       .codes = opencl_codes,
                                       .count = OPENCL_CODE_COUNT,
                                       .refusable_calls = refusable_calls,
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
                                     .enable_capture = capture_enable,
                                     .prepare_launch = capture_prepare_launch,
                                     .set_option = set_option,
                                     .check_failed = check_failed};

UR_DEFINE_ADAPTER(ops);

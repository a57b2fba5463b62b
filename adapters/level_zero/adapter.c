/* The level_zero adapter. Each driver is a platform. */
#include "launch/environment.h"
#include "level_zero/level_zero.h"

#include <stdlib.h>
#include <string.h>

/* The loader reads this once, when it is first initialized. */
#define TRACING_VARIABLE "ZE_ENABLE_TRACING_LAYER"

static struct library loader = LIBRARY(ZE_LOADER);

static bool capturing;

/* The first returns no status. With the second, runtimes probe for what a driver may well lack. */
bool level_zero_is_captured(const char *name)
{
    return strcmp(name, "zeDriverGetDefaultContext") != 0 &&
           strcmp(name, "zeDriverGetExtensionFunctionAddress") != 0;
}

static bool tracing_is_requested(void)
{
    const char *value = getenv(TRACING_VARIABLE);

    return value && strcmp(value, "1") == 0;
}

static bool starts_loader(const char *name)
{
    return strcmp(name, "zeInit") == 0 || strcmp(name, "zeInitDrivers") == 0;
}

static void plan(const struct hook_slot *slot, struct hook_plan *plan)
{
    const char *name = slot->name;
    bool gives_table = strstr(name, "ProcAddrTable");

    if (gives_table && !slot->called_by_backend)
        tracer_need();
    /* With the last, the loader's own parts talk to each other. */
    if (gives_table || strcmp(name, "zeDriverGetDefaultContext") == 0 ||
        strncmp(name, "zeLoader", 8) == 0)
        plan->replacement = slot->target;
    plan->watched |= starts_loader(name) || strcmp(name, "zeDriverGet") == 0;
}

static bool finish(const struct hook_call *call, const struct arguments *arguments, int code)
{
    const char *name = call->slot->name;

    if (code != 0)
        return !tracer_saw(name);
    if (starts_loader(name))
        tracer_start(tracing_is_requested());
    drivers_note(arguments);
    return false;
}

static const struct hook_library libraries[] = {{"libze_loader", {"ze", "zes", "zet"}}, {0}};
static const struct address_lookup lookups[] = {{"zeDriverGetExtensionFunctionAddress", 1, 2, true},
                                                {0}};

const struct backend backend = {.libraries = libraries,
                                .lookups = lookups,
                                .shapes = level_zero_shapes,
                                .plan = plan,
                                .finish = finish,
                                .explain = level_zero_explain};

static ur_result_t discover(void)
{
    ur_result_t result = library_open(&loader);

    if (result != UR_RESULT_SUCCESS || (drivers_refresh() == 0 && drivers_count() > 0))
        return result;

    int (*init)(uint32_t) = capture_function(ZE_LOADER, "zeInit");
    int code = init ? init(0) : ZE_UNINITIALIZED;

    if (code != 0)
        return report_decline("zeInit", code);
    if (__atomic_load_n(&capturing, __ATOMIC_ACQUIRE))
        tracer_start(true);
    code = drivers_refresh();
    if (code == 0 && drivers_count() == 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_DEVICE_NOT_FOUND,
                                       "zeDriverGet lists no driver");
    return code == 0 ? UR_RESULT_SUCCESS : report_decline("zeDriverGet", code);
}

static ur_result_t enable_capture(void)
{
    bool requested = tracing_is_requested();
    ur_result_t result = capture_enable();

    if (result != UR_RESULT_SUCCESS)
        return result;
    __atomic_store_n(&capturing, true, __ATOMIC_RELEASE);
    if (urlast_hook_is_starting())
        return result;
    if (drivers_refresh() == 0)
        tracer_start(requested);
    else if (!requested)
        result = environment_set(TRACING_VARIABLE, "1");
    return result;
}

static ur_result_t prepare_launch(void)
{
    ur_result_t result = capture_prepare_launch();

    return result == UR_RESULT_SUCCESS ? environment_set(TRACING_VARIABLE, "1") : result;
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "level_zero",
    .summary = "oneAPI Level Zero",
    .link = &ur_link,
    .code_sets = &level_zero_codes,
    .code_set_count = 1,
    .discover = discover,
    .enable_capture = enable_capture,
    .prepare_launch = prepare_launch,
    .check_failed = report_check,
};

UR_DEFINE_ADAPTER(ops);

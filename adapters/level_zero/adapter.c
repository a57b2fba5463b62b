/* The level_zero adapter. Each driver is a platform. */
#include "common/environment.h"
#include "level_zero/level_zero.h"

#include <stdlib.h>
#include <string.h>

/* The loader reads this once, when it is first initialized. */
#define TRACING_VARIABLE "ZE_ENABLE_TRACING_LAYER"

struct library level_zero_loader = LIBRARY("libze_loader.so.1");

static bool capturing;

/* The first returns no status. With the second, runtimes probe for what a driver may well lack. */
bool level_zero_is_captured(const char *name)
{
    return strcmp(name, "zeDriverGetDefaultContext") != 0 &&
           strcmp(name, "zeDriverGetExtensionFunctionAddress") != 0;
}

static bool starts_loader(const char *name)
{
    return strcmp(name, "zeInit") == 0 || strcmp(name, "zeInitDrivers") == 0;
}

static void plan(const char *name, struct hook_plan *plan)
{
    /* The last two are how the loader's own parts talk to each other. */
    plan->bypassed = !level_zero_is_captured(name) || strstr(name, "ProcAddrTable") ||
                     strncmp(name, "zeLoader", 8) == 0;
    plan->watched = starts_loader(name) || strcmp(name, "zeDriverGet") == 0;
}

static bool finish(const char *name, const struct arguments *arguments, int code)
{
    if (code != 0)
        return !tracer_saw(name);
    if (starts_loader(name))
        tracer_start(true);
    drivers_note(arguments);
    return false;
}

const struct backend backend = {level_zero_shapes, plan, finish, level_zero_explain};

static ur_result_t discover(void)
{
    ur_result_t result = library_open(&level_zero_loader);

    if (result != UR_RESULT_SUCCESS || (drivers_refresh() == 0 && drivers_count() > 0))
        return result;

    int (*init)(uint32_t) = library_symbol(&level_zero_loader, "zeInit");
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

static bool tracing_is_requested(void)
{
    const char *value = getenv(TRACING_VARIABLE);

    return value && strcmp(value, "1") == 0;
}

static ur_result_t enable_capture(void)
{
    bool requested = tracing_is_requested();
    ur_result_t result = capture_enable();

    if (result != UR_RESULT_SUCCESS)
        return result;
    __atomic_store_n(&capturing, true, __ATOMIC_RELEASE);
    if (drivers_refresh() == 0)
        tracer_start(requested);
    else if (!requested)
        result = environment_set(TRACING_VARIABLE, "1");
    return result;
}

static ur_result_t prepare_launch(void)
{
    ur_result_t result = environment_preload_hook();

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

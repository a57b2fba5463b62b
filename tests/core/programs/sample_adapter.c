/* An adapter with two overlapping sets of codes. SAMPLE_FAULT makes it wrong in one way, and
 * SAMPLE_ERROR stands for a backend that keeps its own last error. */
#include <stdlib.h>
#include <string.h>
#include <urlast/adapter.h>

static char platform_object;

static const ur_code_t driver_codes[] = {
    {1, "SAMPLE_BAD_VALUE", UR_RESULT_ERROR_INVALID_VALUE, "an argument is wrong"},
    {600, "SAMPLE_NOT_READY", UR_RESULT_SUCCESS, "still running"},
    {0x78000001, "SAMPLE_LARGE", UR_RESULT_ERROR_UNINITIALIZED, "not started"},
};
static const ur_code_t compiler_codes[] = {
    {1, "SAMPLE_NO_MEMORY", UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "the compiler is full"},
};
static const ur_code_set_t sets[] = {
    {"driver", "sample", driver_codes, 3, NULL, 0},
    {"compiler", "compiler_", compiler_codes, 1, (const char *const[]){"compiler_run", NULL}, 1},
};

static ur_result_t discover(void)
{
    return ur_link.loader->add_platform(ur_link.adapter, (ur_platform_handle_t)&platform_object,
                                        "Sample");
}

static ur_result_t set_option(const char *name, const char *value)
{
    if (strcmp(name, "say") != 0)
        return UR_RESULT_ERROR_INVALID_ENUMERATION;
    UR_LOG(UR_LOGGER_LEVEL_INFO, "%s", value);
    return UR_RESULT_SUCCESS;
}

static void refresh(ur_platform_handle_t platform)
{
    const char *text = getenv("SAMPLE_ERROR");
    ur_failure_t failure = {
        .platform = platform, .result = UR_RESULT_ERROR_DEVICE_LOST, .verbatim = true};

    if (text) {
        ur_link.loader->fail(ur_link.adapter, &failure, text);
        unsetenv("SAMPLE_ERROR");
    }
}

static ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "sample",
    .summary = "for the loader's tests",
    .link = &ur_link,
    .code_sets = sets,
    .code_set_count = 2,
    .discover = discover,
    .set_option = set_option,
    .refresh = refresh,
};
UR_DEFINE_ADAPTER(ops);

__attribute__((constructor)) static void apply_fault(void)
{
    const char *fault = getenv("SAMPLE_FAULT");

    if (fault && strcmp(fault, "abi") == 0)
        ops.abi = UR_ADAPTER_ABI + 1;
    if (fault && strcmp(fault, "size") == 0)
        ops.size = 16;
    if (fault && strcmp(fault, "link") == 0)
        ops.link = NULL;
    if (fault && strcmp(fault, "name") == 0)
        ops.name = "other";
}

/* A backend whose platforms and results a test decides. */
#include "common/lock.h"

#include <errno.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/adapter.h>
#include <urlast/mock.h>

struct outcome {
    struct outcome *next;
    ur_result_t result;
    int64_t native;
    char message[];
};

/* The outcomes queued for one platform. It exists only while there are some. */
struct script {
    ur_platform_handle_t platform;
    struct outcome *first, **end;
};

extern const ur_adapter_ops_t mock_ops;
static ur_adapter_link_t link = {.log_level = UR_LOGGER_LEVEL_QUIET};
DEFINE_LOCK;
static void *scripts; /* a tsearch tree */

static const ur_code_t codes[] = {
    {9001, "MOCK_OUT_OF_MEMORY", UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, "the mock device is full"},
    {9002, "MOCK_INVALID_VALUE", UR_RESULT_ERROR_INVALID_VALUE, "the mock rejected an argument"},
    {9003, "MOCK_DEVICE_LOST", UR_RESULT_ERROR_DEVICE_LOST, "the mock device is gone"},
};
static const char *const calls[] = {"urCallMock", NULL};
static const ur_code_set_t code_set = {
    .name = "mock",
    .codes = codes,
    .count = sizeof codes / sizeof *codes,
    .refusable_calls = calls,
    .default_injection = 9001,
};

/* Only once, so that a test can remove the first platform too. */
static ur_result_t discover(void)
{
    static char first_platform;
    static atomic_bool added;
    ur_result_t result = urAttachAdapter(&mock_ops);

    if (result != UR_RESULT_SUCCESS || atomic_load(&added))
        return result;
    result = link.loader->add_platform(link.adapter, (ur_platform_handle_t)&first_platform, "Mock");
    if (result == UR_RESULT_SUCCESS)
        atomic_store(&added, true);
    return result;
}

static ur_result_t check_platform(const char *function, ur_platform_handle_t platform)
{
    ur_adapter_handle_t owner;
    ur_result_t result = discover();

    if (result == UR_RESULT_SUCCESS)
        result = urGetPlatformAdapter(platform, &owner);
    if (result == UR_RESULT_SUCCESS && owner != link.adapter)
        return link.loader->decline(UR_RESULT_ERROR_INVALID_PLATFORM,
                                    "%s: platform %p is not a mock platform", function,
                                    (void *)platform);
    return result;
}

static int compare_scripts(const void *one, const void *other)
{
    uintptr_t left = (uintptr_t)((const struct script *)one)->platform;
    uintptr_t right = (uintptr_t)((const struct script *)other)->platform;

    return (left > right) - (left < right);
}

static struct script *find_script(ur_platform_handle_t platform)
{
    struct script **node = tfind(&(struct script){.platform = platform}, &scripts, compare_scripts);

    return node ? *node : NULL;
}

static bool push(ur_platform_handle_t platform, struct outcome *outcome)
{
    take_lock();
    struct script *script = find_script(platform);

    if (!script && (script = malloc(sizeof *script))) {
        *script = (struct script){platform, NULL, &script->first};
        if (!tsearch(script, &scripts, compare_scripts)) {
            free(script);
            script = NULL;
        }
    }
    if (script) {
        *script->end = outcome;
        script->end = &outcome->next;
    }
    drop_lock();
    return script != NULL;
}

static struct outcome *pop(ur_platform_handle_t platform)
{
    take_lock();
    struct script *script = find_script(platform);
    struct outcome *outcome = script ? script->first : NULL;

    if (outcome && !(script->first = outcome->next)) {
        tdelete(script, &scripts, compare_scripts);
        free(script);
    }
    drop_lock();
    return outcome;
}

ur_result_t urAddMockPlatform(ur_platform_handle_t platform, const char *name)
{
    ur_result_t result = discover();

    return result ? result : link.loader->add_platform(link.adapter, platform, name);
}

ur_result_t urRemoveMockPlatform(ur_platform_handle_t platform)
{
    ur_result_t result = discover();

    if (result == UR_RESULT_SUCCESS)
        result = link.loader->remove_platform(link.adapter, platform);
    for (struct outcome *left; (left = pop(platform));)
        free(left);
    return result;
}

ur_result_t urScriptMockResult(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                               const char *message)
{
    ur_result_t status = check_platform(__func__, platform);

    if (status != UR_RESULT_SUCCESS)
        return status;

    int saved_errno = errno;
    size_t size = message ? strlen(message) + 1 : 1;
    struct outcome *outcome = malloc(sizeof *outcome + size);

    if (outcome) {
        *outcome = (struct outcome){NULL, result, native};
        memcpy(outcome->message, message ? message : "", size);
    }
    if (!outcome || !push(platform, outcome)) {
        free(outcome);
        status =
            link.loader->decline(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "%s: out of memory", __func__);
    }
    errno = saved_errno;
    return status;
}

ur_result_t urCallMock(ur_platform_handle_t platform)
{
    ur_result_t result = check_platform(__func__, platform);
    int64_t native;

    if (result != UR_RESULT_SUCCESS)
        return result;
    if (UR_INJECTING(link) && link.loader->refuse(link.adapter, __func__, &native))
        return link.loader->last_record(link.adapter)->result;

    struct outcome *outcome = pop(platform);

    if (!outcome)
        return UR_RESULT_SUCCESS;

    ur_failure_t failure = {
        .platform = platform,
        .native = outcome->native,
        .result = outcome->result,
        .flags = UR_RECORD_HOOKED,
        .call = __func__,
        .verbatim = true,
    };

    /* The loader would look a zero result up from the native code. */
    result = outcome->result ? link.loader->fail(link.adapter, &failure, outcome->message)
                             : urSetLastResult(platform, UR_RESULT_SUCCESS, outcome->native, "%s",
                                               outcome->message);
    free(outcome);
    return result;
}

const ur_adapter_ops_t mock_ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof mock_ops,
    .name = "mock",
    .summary = "scripted platforms and results, for tests",
    .link = &link,
    .code_sets = &code_set,
    .code_set_count = 1,
    .discover = discover,
    /* urCallMock is its own hook, and always on. */
    .enable_capture = discover,
};

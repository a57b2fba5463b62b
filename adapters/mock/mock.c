/* A backend whose platforms and results a test decides. */
#include "base/lock.h"
#include "loader/built_in.h"

#include <stdlib.h>
#include <string.h>
#include <urlast/adapter.h>
#include <urlast/mock.h>

enum { QUEUE_COUNT = 1021 };

struct outcome {
    struct outcome *next;
    ur_platform_handle_t platform;
    ur_result_t result;
    int64_t native;
    char message[];
};

/* Outcomes in the order they were scripted. Platforms share a queue by the hash of their handle. */
static struct queue {
    struct outcome *first, *last;
} queues[QUEUE_COUNT];

static const ur_adapter_ops_t mock_ops;
static ur_adapter_link_t link = {.log_level = UR_LOGGER_LEVEL_QUIET};
LOCK_DEFINE(lock);

static const ur_code_t codes[] = {
    {9001, "MOCK_OUT_OF_MEMORY", UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, "the mock device is full"},
    {9002, "MOCK_INVALID_VALUE", UR_RESULT_ERROR_INVALID_VALUE, "the mock rejected an argument"},
    {9003, "MOCK_DEVICE_LOST", UR_RESULT_ERROR_DEVICE_LOST, "the mock device is gone"},
};
static const char *const calls[] = {"urCallMock", NULL};
static const ur_code_set_t code_set = {
    .name = "mock",
    .codes = codes,
    .count = COUNT(codes),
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

static struct queue *queue_of(ur_platform_handle_t platform)
{
    return &queues[(uintptr_t)platform % QUEUE_COUNT];
}

static void push(struct outcome *outcome)
{
    struct queue *queue = queue_of(outcome->platform);

    lock_take(&lock);
    *(queue->last ? &queue->last->next : &queue->first) = outcome;
    queue->last = outcome;
    lock_drop(&lock);
}

static struct outcome *pop(ur_platform_handle_t platform)
{
    struct queue *queue = queue_of(platform);
    struct outcome *before = NULL, *outcome;

    lock_take(&lock);
    for (outcome = queue->first; outcome && outcome->platform != platform; outcome = outcome->next)
        before = outcome;
    if (outcome) {
        *(before ? &before->next : &queue->first) = outcome->next;
        if (outcome == queue->last)
            queue->last = before;
    }
    lock_drop(&lock);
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

    KEEP_ERRNO;
    size_t size = message ? strlen(message) + 1 : 1;
    struct outcome *outcome = malloc(sizeof *outcome + size);

    if (!outcome)
        return link.loader->decline(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "%s: out of memory",
                                    __func__);
    *outcome = (struct outcome){NULL, platform, result, native};
    memcpy(outcome->message, message ? message : "", size);
    push(outcome);
    return UR_RESULT_SUCCESS;
}

static ur_result_t result_of(int64_t native)
{
    for (size_t i = 0; i < COUNT(codes); i++)
        if (codes[i].value == native)
            return codes[i].result;
    return native ? UR_RESULT_ERROR_ADAPTER_SPECIFIC : UR_RESULT_SUCCESS;
}

ur_result_t urCallMock(ur_platform_handle_t platform)
{
    ur_result_t result = check_platform(__func__, platform);
    int64_t native;

    if (result != UR_RESULT_SUCCESS)
        return result;
    if (UR_INJECTING(link) && link.loader->refuse(link.adapter, __func__, &native))
        return result_of(native);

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

static const ur_adapter_ops_t mock_ops = {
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

__attribute__((constructor(START_LOADER))) static void add_adapter(void)
{
    static struct built_in adapter = {.ops = &mock_ops};

    built_in_add(&adapter);
}

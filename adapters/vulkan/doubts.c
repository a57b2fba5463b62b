#include "vulkan/doubts.h"

#include "base/peek.h"
#include "explain/progress.h"
#include "hook/hook.h"
#include "vulkan/calls.h"
#include "vulkan/state/submissions.h"
#include "vulkan/state/tracked.h"

#include <inttypes.h>
#include <stdio.h>

/* A wait of fewer nanoseconds than this is no hang. */
enum { LONG_WAIT = 1000000000 };
enum { DOUBT_SIZE = sizeof((struct flight_call){0}.doubt), SPIRV_MAGIC = 0x07230203 };

static bool doubt_value(char *doubt, const char *waiter, uint64_t value,
                        const struct semaphore *semaphore)
{
    return snprintf(
               doubt, DOUBT_SIZE,
               "%s waits for a timeline semaphore to reach %" PRIu64 ", but when this call "
               "began, nothing had signalled it or been submitted to signal it beyond %" PRIu64,
               waiter, value, semaphore->promised) > 0;
}

bool doubt_idle_wait(const void *arguments, char *doubt)
{
    struct semaphore semaphore;

    (void)arguments;
    return submissions_know_all_signals() && submissions_find_stall(&semaphore) &&
           doubt_value(doubt, "a submission", semaphore.awaited, &semaphore);
}

bool doubt_fences(const void *arguments, char *doubt)
{
    const struct vkWaitForFences_arguments *args = arguments;
    struct fence fence;

    if (args->timeout < LONG_WAIT || !args->pFences || !submissions_know_all_signals())
        return false;
    for (uint32_t i = 0; i < args->fenceCount && (args->waitAll || args->fenceCount == 1); i++)
        if (submissions_is_unsubmitted(args->pFences[i], &fence))
            return snprintf(doubt, DOUBT_SIZE,
                            "when this call began, pFences[%" PRIu32 "] had not been given to "
                            "vkQueueSubmit since it was %s, so nothing would signal it",
                            i, fence.was_reset ? "reset by vkResetFences" : "created") > 0;
    return doubt_idle_wait(NULL, doubt);
}

bool doubt_semaphores(const void *arguments, char *doubt)
{
    const struct vkWaitSemaphores_arguments *args = arguments;
    const VkSemaphoreWaitInfo *info = args->pWaitInfo;
    struct semaphore semaphore;

    if (args->timeout < LONG_WAIT || !info || !info->pSemaphores || !info->pValues ||
        !submissions_know_all_signals())
        return false;

    bool needs_all = !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) || info->semaphoreCount == 1;

    for (uint32_t i = 0; needs_all && i < info->semaphoreCount; i++)
        if (submissions_find_timeline(info->pSemaphores[i], &semaphore) &&
            info->pValues[i] > semaphore.promised)
            return doubt_value(doubt, "it", info->pValues[i], &semaphore);
    return doubt_idle_wait(NULL, doubt);
}

bool doubt_compute_pipelines(const void *arguments, char *doubt)
{
    const struct vkCreateComputePipelines_arguments *args = arguments;
    VkComputePipelineCreateInfo info;
    struct shader shader;

    for (uint32_t i = 0; i < args->createInfoCount && PEEK_ELEMENT(&info, args->pCreateInfos, i);
         i++)
        if (tracked_copy(KIND_SHADER_MODULE, VALUE(info.stage.module), &shader, sizeof shader) &&
            shader.code &&
            (shader.size < sizeof(uint32_t) || *(const uint32_t *)shader.code != SPIRV_MAGIC))
            return snprintf(doubt, DOUBT_SIZE,
                            "the module of pCreateInfos[%" PRIu32
                            "] is not SPIR-V: its %zu bytes do "
                            "not begin with the magic number 0x07230203 (is it source text?)",
                            i, shader.size) > 0;
    return false;
}

/* One call at a time has a doubt in the record. Others are there as usual, without theirs. */
static atomic_flag is_taken = ATOMIC_FLAG_INIT;

static struct flight_call *take_place(void)
{
    static struct flight_call *place;
    static unsigned epoch;

    if (atomic_flag_test_and_set(&is_taken))
        return NULL;
    place = progress_lend(epoch == entries_epoch ? place : NULL);
    epoch = entries_epoch;
    if (!place)
        atomic_flag_clear(&is_taken);
    return place;
}

bool doubts_call(struct hook_call *frame, doubt_finder *find)
{
    enum { WORDS = 6 };
    VkResult (*target)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t) =
        frame->slot->target;
    const uint64_t *words = frame->words;
    char doubt[DOUBT_SIZE];
    struct flight_call *place = find(words, doubt) ? take_place() : NULL;

    if (!place)
        return false;
    for (size_t i = 0; i < WORDS; i++)
        place->words[i] = flight_hide(words[i]);
    entries_copy_name(place->doubt, sizeof place->doubt, doubt);
    place->extras = FLIGHT_HAS_DOUBT;
    place->caller = (uintptr_t)frame->caller;
    place->time = LOAD_RELAXED(entries_time);
    __atomic_store_n(&place->key, (uintptr_t)frame->slot, __ATOMIC_RELEASE);
    frame->result = (uint32_t)target(words[0], words[1], words[2], words[3], words[4], words[5]);
    __atomic_store_n(&place->key, 0, __ATOMIC_RELEASE);
    atomic_flag_clear(&is_taken);
    return true;
}

#include "vulkan/capture.h"

#include "hooked/hooked.h"
#include "vulkan/calls.h"
#include "vulkan/checks/checks.h"
#include "vulkan/doubts.h"
#include "vulkan/state/owners.h"
#include "vulkan/state/start.h"

/* The steps that all hooked backends share, to which this file adds Vulkan's. */
static struct hook_client shared;

static const struct traits *traits_of(const struct function *function)
{
    static const struct traits none;

    return function->traits ? function->traits : &none;
}

/* For a command that is newer than our registry. Every known one with these verbs has a result. */
static bool surely_has_result(const char *name)
{
    static const char *const verbs[] = {"vkAcquire",   "vkAllocate", "vkBind", "vkCopy", "vkCreate",
                                        "vkEnumerate", "vkImport",   "vkMap",  "vkWait"};

    for (size_t i = 0; i < COUNT(verbs); i++)
        if (strncmp(name, verbs[i], strlen(verbs[i])) == 0)
            return true;
    return false;
}

static bool wants(const char *name)
{
    return function_find(vulkan_functions, name) != &function_unknown || surely_has_result(name);
}

static void plan(const struct hook_slot *slot, struct hook_plan *plan)
{
    static const int always = 1;
    const struct traits *traits = traits_of(plan->data);

    (void)slot;
    if (traits->gives_address || traits->find_doubt)
        plan->gate = &always;
    if (traits->has_no_result || traits->usual_status)
        plan->pending = traits->usual_status;
}

/* The hook cannot change a result, so this call is made here. */
static void *give_address(const struct hook_call *frame)
{
    void *(*look_up)(const void *owner, const char *name) = frame->slot->target;
    const void *owner = (const void *)(uintptr_t)frame->words[0];
    const char *name = (const char *)(uintptr_t)frame->words[1];
    void *function = look_up(owner, name);

    if (!function || owners_hide_command(owner, name))
        return NULL;
    return wants(name) ? urlast_hook_wrap(&hooked_client, name, function) : function;
}

static void finish(struct hook_call *frame)
{
    const struct traits *traits = traits_of(frame->slot->data);

    /* This changes only what the later steps see, and not what the program gets. */
    if (traits->has_no_result)
        frame->result = VK_SUCCESS;
    if ((int32_t)frame->result <= 0)
        shared.finish(frame);
    if (traits->starts_instance && (int32_t)frame->result != VK_SUCCESS)
        start_free(start_of((const VkInstanceCreateInfo *)(uintptr_t)frame->words[0]));
}

static bool intercept(struct hook_call *frame)
{
    const struct traits *traits = traits_of(frame->slot->data);

    if (traits->gives_address) {
        frame->result = (uintptr_t)give_address(frame);
        return true;
    }
    if (shared.intercept(frame))
        return true;
    if (!traits->find_doubt || !doubts_call(frame, traits->find_doubt))
        return false;
    finish(frame);
    return true;
}

__attribute__((constructor)) static void extend_client(void)
{
    shared = hooked_client;
    hooked_client.wants = wants;
    hooked_client.intercept = intercept;
    hooked_client.finish = finish;
}

static const struct hook_library libraries[] = {{.stem = "libvulkan"}, {0}};

static const struct hooked_backend backend = {.explainer = &vulkan_explainer,
                                              .functions = vulkan_functions,
                                              .libraries = libraries,
                                              .plan = plan};

ur_result_t capture_enable(void)
{
    return hooked_enable(&backend);
}

ur_result_t capture_prepare_launch(void)
{
    return hooked_prepare_launch(&backend);
}

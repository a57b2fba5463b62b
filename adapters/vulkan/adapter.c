/* The vulkan adapter. Each instance is a platform, and one more stands for the loader. */
#include "elf/library.h"
#include "hooked/hooked.h"
#include "vulkan/capture.h"
#include "vulkan/checks/checks.h"
#include "vulkan/state/start.h"

static struct library loader = LIBRARY(VULKAN_LOADER);

static ur_result_t discover(void)
{
    ur_result_t result = library_open(&loader);

    if (result != UR_RESULT_SUCCESS)
        return result;
    return ur_link.loader->add_platform(ur_link.adapter, (ur_platform_handle_t)&loader,
                                        "Vulkan loader");
}

/* Drivers are tried only here, since that loads every one of them. */
static ur_result_t probe(void)
{
    ur_result_t result = discover();

    if (result != UR_RESULT_SUCCESS)
        return result;

    PFN_vkCreateInstance create = LOADER_FUNCTION(NULL, vkCreateInstance);
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    uint32_t count = 0;
    VkResult code = create ? create(&info, NULL, &instance) : VK_ERROR_INCOMPATIBLE_DRIVER;

    if (code < 0)
        return explain_own_call(&vulkan_explainer, "vkCreateInstance", code);
    code = LOADER_FUNCTION(NULL, vkEnumeratePhysicalDevices)(instance, &count, NULL);
    LOADER_FUNCTION(NULL, vkDestroyInstance)(instance, NULL);
    if (code < 0)
        return explain_own_call(&vulkan_explainer, "vkEnumeratePhysicalDevices", code);
    return count ? UR_RESULT_SUCCESS
                 : ur_link.loader->decline(UR_RESULT_ERROR_DEVICE_NOT_FOUND,
                                           "vkEnumeratePhysicalDevices lists no device");
}

static ur_result_t check_failed(const ur_failure_t *failure, const void *object)
{
    return explain_checked(&vulkan_explainer, failure, object);
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "vulkan",
    .summary = "Vulkan",
    .link = &ur_link,
    .code_sets = &vulkan_codes,
    .code_set_count = 1,
    .discover = discover,
    .probe = probe,
    .enable_capture = capture_enable,
    .prepare_launch = capture_prepare_launch,
    .check_failed = check_failed,
};

UR_DEFINE_ADAPTER(ops);

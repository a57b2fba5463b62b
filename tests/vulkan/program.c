/* A program that knows nothing of urlast. Its argument says what it does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;

static void must(VkResult result)
{
    if (result != VK_SUCCESS)
        exit(EXIT_FAILURE);
}

static VkBool32 print_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                              VkDebugUtilsMessageTypeFlagsEXT types,
                              const VkDebugUtilsMessengerCallbackDataEXT *data, void *user_data)
{
    (void)severity, (void)types, (void)user_data;
    puts(data->pMessage);
    return VK_FALSE;
}

static void start(int has_messenger)
{
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkDebugUtilsMessengerCreateInfoEXT messenger = {TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
                                                    .messageSeverity = 0x1110, .messageType = 7,
                                                    .pfnUserCallback = print_message};
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO), has_messenger ? &messenger : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = has_messenger != 0,
                                 .ppEnabledExtensionNames = &extension};
    VkDeviceQueueCreateInfo queues = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                      .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device_info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queues};

    must(vkCreateInstance(&info, NULL, &instance));
    if (has_messenger)
        must(((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messenger, NULL,
                                                         &(VkDebugUtilsMessengerEXT){0}));
    must(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    must(vkCreateDevice(physical, &device_info, NULL, &device));
}

static void lack_a_feature(void)
{
    VkPhysicalDeviceFeatures features = {.sparseResidency16Samples = VK_TRUE};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .pEnabledFeatures = &features};

    printf("%d\n", vkCreateDevice(physical, &info, NULL, &(VkDevice){0}));
}

static void look_up_names(void)
{
    char name[128];

    while (scanf("%127s", name) == 1)
        printf("%s %d %d\n", name, vkGetInstanceProcAddr(instance, name) != NULL,
               vkGetDeviceProcAddr(device, name) != NULL);
}

static void wait_for_timeline(int through_queue)
{
    VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), NULL,
                                      VK_SEMAPHORE_TYPE_TIMELINE, 2};
    VkSemaphoreSubmitInfo wait = {TYPE(SEMAPHORE_SUBMIT_INFO), .value = 7};
    VkSubmitInfo2 batch = {TYPE(SUBMIT_INFO_2), .waitSemaphoreInfoCount = 1,
                           .pWaitSemaphoreInfos = &wait};
    VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), NULL,       0, 1,
                                &wait.semaphore,           &wait.value};
    VkQueue queue;

    must(vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO), &type},
                           NULL, &wait.semaphore));
    vkGetDeviceQueue(device, 0, 0, &queue);
    if (through_queue) {
        must(vkQueueSubmit2(queue, 1, &batch, VK_NULL_HANDLE));
        vkQueueWaitIdle(queue);
    }
    vkWaitSemaphores(device, &info, UINT64_MAX);
}

static void compile_text(void)
{
    static const uint32_t text[8] = {0x72657623, 0x6e6f6973}; /* "#version" */
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), NULL, 0, sizeof text, text};
    /* The wild layout crashes a driver that the text does not. */
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"},
                                        .layout = (VkPipelineLayout)8};

    must(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &(VkPipeline){0});
}

int main(int argc, char **argv)
{
    const char *act = argc > 1 ? argv[1] : "";
    VkFenceCreateInfo info = {TYPE(FENCE_CREATE_INFO)};
    VkFence fence;

    start(strcmp(act, "listen") == 0);
    if (strcmp(act, "listen") == 0)
        lack_a_feature();
    if (strcmp(act, "look-up") == 0)
        look_up_names();
    if (strcmp(act, "invalid") == 0)
        info.flags = 0x100;
    must(vkCreateFence(device, &info, NULL, &fence));
    if (strcmp(act, "crash") == 0)
        vkResetFences(device, 1, (const VkFence *)8);
    if (strcmp(act, "ask") == 0)
        vkGetPhysicalDeviceImageFormatProperties(
            physical, VK_FORMAT_ASTC_4x4_UNORM_BLOCK, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_LINEAR,
            VK_IMAGE_USAGE_STORAGE_BIT, 0, &(VkImageFormatProperties){0});
    if (strcmp(act, "text") == 0)
        compile_text();
    if (strcmp(act, "fence") == 0)
        vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);
    if (strcmp(act, "timeline") == 0 || strcmp(act, "queue") == 0)
        wait_for_timeline(strcmp(act, "queue") == 0);
    if (strcmp(act, "leak") != 0)
        vkDestroyFence(device, fence, NULL);
    vkDestroyDevice(device, NULL);
    if (strcmp(act, "listen") != 0)
        vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}

/* The check macro for Vulkan. It evaluates `call` once, records a negative result in the `vulkan`
 * adapter with its file and line, and yields the call's value. See UR_CHECK_VK(3). */
#ifndef URLAST_VULKAN_H
#define URLAST_VULKAN_H

#include <urlast/check.h>

#define URLAST_CHECK_VK_AS(value, call, text) \
    URLAST_CHECK_IF(value, (value) < 0, value, "vulkan", "vk", call, text, NULL)
#define UR_CHECK_VK(call) URLAST_CHECK_VK_AS(URLAST_UNIQUE, call, #call)

#endif

/* What each descriptor pool was made with, and what its sets take of that. */
#ifndef ADAPTERS_VULKAN_STATE_DESCRIPTORS_H
#define ADAPTERS_VULKAN_STATE_DESCRIPTORS_H

#include "vulkan/state/vulkan.h"

/* The types of Vulkan 1.0. Those of extensions are not counted. */
enum { DESCRIPTOR_TYPES = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1 };

/* The payload of a pool, of a layout, and of a set, which is a child of its pool. */
struct descriptors {
    uint32_t sets;
    uint32_t counts[DESCRIPTOR_TYPES];
};

void descriptors_note_layout(const struct call *call, const VkDescriptorSetLayoutCreateInfo *info);
void descriptors_note_pool(const struct call *call, const VkDescriptorPoolCreateInfo *info);
void descriptors_note_sets(const VkDescriptorSetAllocateInfo *info, const VkDescriptorSet *sets);
void descriptors_note_freed(uint32_t count, const VkDescriptorSet *sets);
void descriptors_note_reset(VkDescriptorPool pool);

#endif

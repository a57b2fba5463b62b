/* The structures that hang from a pNext. */
#ifndef ADAPTERS_VULKAN_STATE_CHAIN_H
#define ADAPTERS_VULKAN_STATE_CHAIN_H

#include "base/peek.h"
#include "vulkan/state/vulkan.h"

/* For a chain that the driver has read, or is about to. Returns NULL if it lacks the type. */
static inline const void *chain_find(const void *next, VkStructureType type)
{
    const VkBaseInStructure *link = next;

    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

/* Bounds the walk of a chain that may be a circle. */
enum { LONGEST_CHAIN = 512 };

/* For a chain that may be wild: copies the structure of that type, or returns false. */
static inline bool chain_peek(const void *next, VkStructureType type, void *copy, size_t size)
{
    VkBaseInStructure link;

    for (size_t i = 0; i < LONGEST_CHAIN && peek(&link, next, sizeof link); i++, next = link.pNext)
        if (link.sType == type)
            return peek(copy, next, size);
    return false;
}

#define CHAIN_PEEK(next, type, copy) \
    chain_peek(next, VK_STRUCTURE_TYPE_##type, copy, sizeof *(copy))

#endif

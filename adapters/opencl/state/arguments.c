#include "arguments.h"

#include <stddef.h>

enum { SLOTS_SEARCHED = 32 };

/* Only the pages that kernels hash to are ever backed by memory. */
struct argument_slot argument_slots[(1 << ARGUMENT_SLOT_BITS) + SLOTS_SEARCHED];

/* A kernel begins with a pointer, so the 8 addresses from its own belong to no other. */
static uintptr_t key_of(const void *kernel, uint32_t index)
{
    return (uintptr_t)kernel + index / ARGUMENTS_PER_SLOT;
}

static uint64_t bit_of(uint32_t index)
{
    return UINT64_C(1) << index % ARGUMENTS_PER_SLOT;
}

static struct argument_slot *find(const void *kernel, uint32_t index)
{
    uintptr_t key = key_of(kernel, index);
    struct argument_slot *home = arguments_home(key);

    for (size_t i = 0; index < ARGUMENTS_FOLLOWED && i < SLOTS_SEARCHED; i++)
        if (atomic_load_explicit(&home[i].key, memory_order_relaxed) == key)
            return &home[i];
    return NULL;
}

static void claim(uintptr_t key)
{
    struct argument_slot *home = arguments_home(key);

    for (size_t i = 0; i < SLOTS_SEARCHED; i++) {
        uintptr_t empty = 0;

        if (atomic_compare_exchange_strong(&home[i].key, &empty, key)) {
            home[i].unset = UINT64_MAX;
            return;
        }
    }
}

void arguments_follow(const void *kernel, uint32_t count)
{
    for (uint32_t i = 0; i < count && i < ARGUMENTS_FOLLOWED; i += ARGUMENTS_PER_SLOT)
        claim(key_of(kernel, i));
}

void arguments_forget(const void *kernel, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += ARGUMENTS_PER_SLOT) {
        struct argument_slot *slot = find(kernel, i);

        if (slot)
            slot->key = 0;
    }
}

void arguments_mark_set(const void *kernel, uint32_t index)
{
    struct argument_slot *slot = find(kernel, index);

    if (slot && slot->unset & bit_of(index))
        slot->unset &= ~bit_of(index);
}

bool arguments_is_unset(const void *kernel, uint32_t index)
{
    struct argument_slot *slot = find(kernel, index);

    return slot && slot->unset & bit_of(index);
}

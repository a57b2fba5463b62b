#include "unset_arguments.h"

#include "explain/disguise.h"

#include <stddef.h>

enum { ARGUMENTS_PER_SLOT = 64, SLOTS_SEARCHED = 32 };

/* Only the pages that kernels hash to are ever backed by memory. */
static struct slot {
    _Atomic uint64_t key; /* from key_of, or 0 */
    _Atomic uint64_t unset;
} slots[ARGUMENT_HASHES + SLOTS_SEARCHED];

_Atomic uint16_t arguments_pending[ARGUMENT_HASHES];

/* A kernel begins with a pointer, so the 8 addresses from its own belong to no other. */
static uint64_t key_of(const void *kernel, uint32_t index)
{
    return disguise((uintptr_t)kernel + index / ARGUMENTS_PER_SLOT).negated;
}

static uint64_t bit_of(uint32_t index)
{
    return UINT64_C(1) << index % ARGUMENTS_PER_SLOT;
}

static struct slot *find(const void *kernel, uint32_t index)
{
    struct slot *home = &slots[arguments_hash(kernel, 0)];

    for (size_t i = 0; index < ARGUMENTS_FOLLOWED && i < SLOTS_SEARCHED; i++)
        if (atomic_load_explicit(&home[i].key, memory_order_relaxed) == key_of(kernel, index))
            return &home[i];
    return NULL;
}

static struct slot *claim(const void *kernel, uint32_t index)
{
    struct slot *home = &slots[arguments_hash(kernel, 0)];

    for (size_t i = 0; i < SLOTS_SEARCHED; i++)
        if (atomic_compare_exchange_strong(&home[i].key, &(uint64_t){0}, key_of(kernel, index)))
            return &home[i];
    return NULL;
}

void arguments_follow(const void *kernel, uint32_t count)
{
    struct slot *slot = NULL;

    for (uint32_t index = 0; index < count && index < ARGUMENTS_FOLLOWED; index++) {
        if (index % ARGUMENTS_PER_SLOT == 0)
            slot = claim(kernel, index);
        if (slot) {
            slot->unset |= bit_of(index);
            arguments_pending[arguments_hash(kernel, index)]++;
        }
    }
}

void arguments_forget(const void *kernel, uint32_t count)
{
    for (uint32_t index = 0; index < count && index < ARGUMENTS_FOLLOWED; index++)
        arguments_note_set(kernel, index);
    for (uint32_t index = 0; index < count; index += ARGUMENTS_PER_SLOT) {
        struct slot *slot = find(kernel, index);

        if (slot)
            slot->key = 0;
    }
}

void arguments_mark_set(const void *kernel, uint32_t index)
{
    struct slot *slot = find(kernel, index);

    if (slot && slot->unset & bit_of(index) &&
        atomic_fetch_and(&slot->unset, ~bit_of(index)) & bit_of(index))
        arguments_pending[arguments_hash(kernel, index)]--;
}

bool arguments_is_unset(const void *kernel, uint32_t index)
{
    struct slot *slot = find(kernel, index);

    return slot && slot->unset & bit_of(index);
}

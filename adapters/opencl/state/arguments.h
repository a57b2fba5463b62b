/* Which arguments of each kernel are still unset. Slots never move, so no lock is needed. A kernel
 * that finds no free slot near its hash is not followed, and nothing is said of its arguments. */
#ifndef ADAPTERS_OPENCL_STATE_ARGUMENTS_H
#define ADAPTERS_OPENCL_STATE_ARGUMENTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { ARGUMENT_SLOT_BITS = 18, ARGUMENTS_PER_SLOT = 64, ARGUMENTS_FOLLOWED = 512 };

struct argument_slot {
    _Atomic uintptr_t key; /* the kernel's address plus index / 64, or 0 */
    _Atomic uint64_t unset;
};

extern __attribute__((visibility("hidden"))) struct argument_slot argument_slots[];

/* Kernels that are near in memory get slots that are near, which spares the cache and the TLB. The
 * second term spreads the heaps of different threads, whose addresses end alike. */
static inline struct argument_slot *arguments_home(uintptr_t key)
{
    return &argument_slots[((key >> 7) + (key >> 25) * 40503) % (1 << ARGUMENT_SLOT_BITS)];
}

void arguments_follow(const void *kernel, uint32_t count);
void arguments_forget(const void *kernel, uint32_t count);
/* False where it is not known. */
bool arguments_is_unset(const void *kernel, uint32_t index);
void arguments_mark_set(const void *kernel, uint32_t index);

/* The same, with the usual case in two loads. */
static inline void arguments_note_set(const void *kernel, uint32_t index)
{
    struct argument_slot *slot = arguments_home((uintptr_t)kernel);

    if (__builtin_expect(atomic_load_explicit(&slot->key, memory_order_relaxed) !=
                                 (uintptr_t)kernel ||
                             index >= ARGUMENTS_PER_SLOT ||
                             atomic_load_explicit(&slot->unset, memory_order_relaxed) >> index & 1,
                         0))
        arguments_mark_set(kernel, index);
}

#endif

/* Which arguments of each kernel are still unset. Slots never move, so no lock is needed. A kernel
 * that finds no free slot near its hash is not followed, and nothing is said of its arguments. */
#ifndef ADAPTERS_OPENCL_STATE_UNSET_ARGUMENTS_H
#define ADAPTERS_OPENCL_STATE_UNSET_ARGUMENTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { ARGUMENT_HASHES = 1 << 18, ARGUMENTS_FOLLOWED = 512 };

/* How many unset arguments have each hash. It is an eighth the size of the slots, so it stays in
 * the cache when a program has thousands of kernels. */
extern __attribute__((visibility("hidden"))) _Atomic uint16_t arguments_pending[ARGUMENT_HASHES];

/* Kernels that are near in memory get hashes that are near, which spares the cache and the TLB. The
 * second term spreads the heaps of different threads, whose addresses end alike. */
static inline uintptr_t arguments_hash(const void *kernel, uint32_t index)
{
    uintptr_t address = (uintptr_t)kernel;

    return ((address >> 7) + (address >> 25) * 40503 + index) % ARGUMENT_HASHES;
}

void arguments_follow(const void *kernel, uint32_t count);
void arguments_forget(const void *kernel, uint32_t count);
/* False where it is not known. */
bool arguments_is_unset(const void *kernel, uint32_t index);
void arguments_mark_set(const void *kernel, uint32_t index);

/* If not, it is surely set. One load. */
static inline bool arguments_may_be_unset(const void *kernel, uint32_t index)
{
    return atomic_load_explicit(&arguments_pending[arguments_hash(kernel, index)],
                                memory_order_relaxed);
}

/* arguments_mark_set, with the usual case in that load. */
static inline void arguments_note_set(const void *kernel, uint32_t index)
{
    if (arguments_may_be_unset(kernel, index))
        arguments_mark_set(kernel, index);
}

#endif

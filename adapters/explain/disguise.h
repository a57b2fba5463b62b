/* A leak checker takes any word that holds a block's address for a reference to it. So a handle or
 * pointer of the program is stored only in disguise, and its leaks are reported as without urlast.
 */
#ifndef ADAPTERS_EXPLAIN_DISGUISE_H
#define ADAPTERS_EXPLAIN_DISGUISE_H

#include <stdint.h>

/* All bits zero stands for the value 0. */
struct disguised {
    uint64_t negated;
};

static inline struct disguised disguise(uint64_t value)
{
    return (struct disguised){-value};
}

static inline uint64_t reveal(struct disguised value)
{
    return -value.negated;
}

static inline struct disguised disguise_pointer(const void *pointer)
{
    return disguise((uintptr_t)pointer);
}

static inline void *reveal_pointer(struct disguised pointer)
{
    return (void *)(uintptr_t)reveal(pointer);
}

#endif

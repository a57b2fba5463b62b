/* Allocating, registering and freeing memory. */
#ifndef ADAPTERS_GPU_MEMORY_H
#define ADAPTERS_GPU_MEMORY_H

#include "explain/bounds.h"
#include "gpu/pointers.h"

/* An allocation of no bytes may succeed with nowhere to store its pointer. */
static inline const void *stored_at(void *const *place)
{
    return place ? *place : NULL;
}

void memory_note(const struct call *call, const void *pointer, size_t size, enum memory_type type);

void check_allocation(struct why *why, size_t size, enum memory_type type);
void check_pitched_allocation(struct why *why, size_t width, size_t height);
/* `type` is what the call frees; the first three count as one. */
void check_free(struct why *why, const void *pointer, enum memory_type type);
void check_registration(struct why *why, const void *pointer, size_t size);
/* For a call that needs an allocation of the backend's. */
void check_known_pointer(struct why *why, const void *pointer);
void check_mapped_pointer(struct why *why, const void *pointer);
void check_managed_range(struct why *why, const void *pointer, size_t size);
/* For any other call that ran out of memory. */
void remark_on_memory(struct why *why);

#endif

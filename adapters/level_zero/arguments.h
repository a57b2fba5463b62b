/* The explainer's shared checks, on Level Zero's arguments and limits. */
#ifndef ADAPTERS_LEVEL_ZERO_ARGUMENTS_H
#define ADAPTERS_LEVEL_ZERO_ARGUMENTS_H

#include "explain/findings.h"
#include "level_zero/level_zero.h"

/* `device` is NULL for host memory. */
void check_allocation(struct why *why, size_t size, size_t alignment, ze_handle device);
void check_free(struct why *why, const void *pointer);
void check_span(struct why *why, const char *name, const void *pointer, size_t size);
void check_copy(struct why *why, const void *destination, const void *source, size_t size);

void check_module(struct why *why, ze_description description);
void check_kernel_name(struct why *why, ze_handle module,
                       const struct kernel_description *description);
void check_argument_index(struct why *why, ze_handle kernel, uint32_t index);
void check_group_size(struct why *why, ze_handle kernel, struct shape size);
void check_group_count(struct why *why, ze_handle kernel, const struct shape *count);

#endif

/* Checks on buffers and images that several calls share. */
#ifndef ADAPTERS_OPENCL_EXPLAIN_MEMORY_H
#define ADAPTERS_OPENCL_EXPLAIN_MEMORY_H

#include "why.h"

enum { MEMORY_ACCESS = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY };

/* These give SIZE_MAX on overflow, so that a bounds check still fails. */
static inline size_t add_sizes(size_t left, size_t right)
{
    return left > SIZE_MAX - right ? SIZE_MAX : left + right;
}

static inline size_t multiply_sizes(size_t left, size_t right)
{
    return right && left > SIZE_MAX / right ? SIZE_MAX : left * right;
}

static inline bool ranges_overlap(uintptr_t one, uintptr_t other, size_t size)
{
    return (one < other ? other - one : one - other) < size;
}

static inline size_t memory_size(cl_mem memory)
{
    return ASK(size_t, clGetMemObjectInfo, memory, CL_MEM_SIZE);
}

static inline cl_mem_flags memory_flags(cl_mem memory)
{
    return ASK(cl_mem_flags, clGetMemObjectInfo, memory, CL_MEM_FLAGS);
}

static inline cl_mem memory_parent(cl_mem memory)
{
    return ASK(cl_mem, clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
}

/* Where a pointer is in an SVM or USM allocation. All is zero if it is in none. */
struct block {
    size_t offset, size;
    cl_context context;
};

struct block block_holding(const void *pointer);

/* `flags`, `host_ptr` and `properties` of a call that makes a buffer or an image. */
void check_creation(struct why *why);
/* `flags` of an object that shares the memory of `parent`. */
void check_inherited_flags(struct why *why, const char *parent_name, cl_mem parent);

/* That `size` bytes from `offset` lie inside the buffer. The names are those of parameters. */
void check_range(struct why *why, const char *buffer_name, const char *offset_name, size_t offset,
                 size_t size);
/* `pattern_size`, and that it divides `size` and the start, which is called `start_name`. */
void check_pattern(struct why *why, const char *start_name, uintptr_t start);
/* Whether the two buffers of a copy share memory. If so, it gives their origins in it. */
bool copy_shares_memory(const struct why *why, size_t *source_origin, size_t *target_origin);
const char *as_shared_memory(const struct why *why);

void check_host_rectangle(struct why *why);
void check_host_image(struct why *why);

/* The size of a pixel, or 0 if the format is not known. */
size_t pixel_size(cl_image_format format);
const char *as_format(struct why *why, cl_image_format format);
void check_format(struct why *why, cl_image_format format, cl_mem_object_type type,
                  cl_mem_flags flags);

#endif

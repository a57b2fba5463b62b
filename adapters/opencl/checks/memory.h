/* Checks on buffers and images that several calls share. */
#ifndef ADAPTERS_OPENCL_CHECKS_MEMORY_H
#define ADAPTERS_OPENCL_CHECKS_MEMORY_H

#include "common.h"
#include "explain/bounds.h"

enum { MEMORY_ACCESS = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY };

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

static inline cl_image_format image_format_of(cl_mem image)
{
    cl_image_format format = {0};

    driver->clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    return format;
}

/* Where a pointer is in an SVM or USM allocation. All is zero if it is in none. */
struct block {
    size_t offset, size;
    cl_context context;
};

struct block block_holding(const void *pointer);

void check_sub_buffer_origin(struct why *why, const char *name, cl_mem memory);

/* These three are for the launch of a live kernel with `count` arguments. */
void check_argument_values(struct why *why, cl_kernel kernel, cl_uint count);
void check_local_memory(struct why *why, cl_kernel kernel, cl_uint count);
void check_constant_memory(struct why *why, cl_kernel kernel, cl_uint count);

void check_creation(struct why *why, struct creation creation);
/* `flags` of an object that shares the memory of `parent`. */
void check_inherited_flags(struct why *why, cl_mem_flags flags, const char *parent_name,
                           cl_mem parent);

/* That `size` bytes from the place lie inside its buffer. Returns whether that is now the finding.
 */
bool check_range(struct why *why, struct buffer_place place, size_t size);
/* That the pattern's size is valid, and divides `size` and the start, which is called `start_name`.
 */
void check_pattern(struct why *why, size_t pattern, const char *start_name, uintptr_t start,
                   size_t size);
/* Whether the two buffers of a copy share memory. If so, it gives their origins in it. */
bool copy_shares_memory(cl_mem source, cl_mem target, size_t *source_origin, size_t *target_origin);
const char *as_shared_memory(cl_mem source, cl_mem target);

/* The size of a pixel, or 0 if the format is not known. */
size_t pixel_size(cl_image_format format);
const char *as_format(struct why *why, cl_image_format format);
void check_format(struct why *why, cl_image_format format, cl_mem_object_type type,
                  cl_mem_flags flags);

#endif

/* Bytes that a program gave as device code. They may be wild, cut short or malformed, so each read
 * is checked against their size and goes through peek. */
#ifndef ADAPTERS_GPU_BYTES_H
#define ADAPTERS_GPU_BYTES_H

#include "base/text.h"

struct bytes {
    uintptr_t start;
    uint64_t size;
};

/* The calls that load code take no size. This limit bounds a search through malformed bytes. */
static inline struct bytes bytes_at(const void *start)
{
    return (struct bytes){(uintptr_t)start, (uint64_t)1 << 36};
}

/* Returns false, and zeroes `copy`, unless all of it lies within the bytes and is readable. */
bool bytes_read(struct bytes bytes, uint64_t offset, void *copy, size_t size);
bool bytes_begin_with(struct bytes bytes, const char *magic);
/* The part is empty unless it lies within the bytes and its last byte is readable. */
struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size);
/* Appends what lies before the next NUL. Returns false if there is none, or it does not fit. */
bool bytes_read_string(struct bytes bytes, uint64_t offset, struct text *text);

#endif

/* A runtime keeps a last error for each thread, which even a query that succeeds may change. So its
 * queries are made on a thread of their own. */
#ifndef ADAPTERS_GPU_APART_H
#define ADAPTERS_GPU_APART_H

#include <stddef.h>

/* Runs `ask` on a copy of the `size` bytes at `data`, and copies them back. They stay as they were
 * if no thread starts, or if it takes too long, as when it needs a lock that this one holds. */
void ask_apart(void (*ask)(void *data), void *data, size_t size);

#endif

/* The process's malloc, counted, and made to fail on request on the calling thread. */
#ifndef TESTS_MEMORY_ALLOCATOR_H
#define TESTS_MEMORY_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Attempts by this thread, failed ones included. */
size_t allocations(void);
/* Held by the whole process. */
size_t live_bytes(void);
/* Lets `count` more succeed and fails the next; with `for_good`, all after it too. */
void fail_allocation(size_t count, bool for_good);
/* Returns whether any allocation was failed. */
bool stop_failing(void);

#endif

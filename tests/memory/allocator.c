#include "allocator.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static atomic_size_t held;
static _Thread_local size_t attempts, first_failure = SIZE_MAX, last_failure;

size_t allocations(void)
{
    return attempts;
}

size_t live_bytes(void)
{
    return held;
}

void fail_allocation(size_t count, bool for_good)
{
    first_failure = attempts + count + 1;
    last_failure = for_good ? SIZE_MAX : first_failure;
}

bool stop_failing(void)
{
    bool failed = attempts >= first_failure;

    first_failure = SIZE_MAX;
    return failed;
}

static bool refuses(void)
{
    if (++attempts < first_failure || attempts > last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    held += malloc_usable_size(block);
    return block;
}

EXPORTED void *malloc(size_t size)
{
    return refuses() ? NULL : counted(__libc_malloc(size));
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    return refuses() ? NULL : counted(__libc_calloc(nmemb, size));
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return refuses() ? NULL : counted(__libc_memalign(alignment, size));
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    if (refuses())
        return NULL;
    held -= malloc_usable_size(ptr);
    return counted(__libc_realloc(ptr, size));
}

EXPORTED void free(void *ptr)
{
    held -= malloc_usable_size(ptr);
    __libc_free(ptr);
}

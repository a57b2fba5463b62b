/* There is no public way to set dlerror. glibc keeps its state in one thread-local pointer, which
 * is swapped here and never followed. The name is looked up at run time, so a C library without it
 * still loads urlast. */
#include "base/keep_dlerror.h"

#include "base/base.h"

#include <dlfcn.h>

/* The pointer and errno are both in libc's thread-local block, so the distance between them is the
 * same on every thread. 0 if the pointer was not found. */
static uintptr_t distance_from_errno;

static void discard_dlerror(void)
{
    /* The first call hands out the text, and the second frees it. */
    dlerror();
    dlerror();
}

__attribute__((constructor(START_BASE))) static void find_dlerror_state(void)
{
    KEEP_ERRNO;
    void *state = dlvsym(RTLD_DEFAULT, "__libc_dlerror_result", "GLIBC_PRIVATE");

    if (state)
        distance_from_errno = (uintptr_t)state - (uintptr_t)&errno;
    else
        discard_dlerror();
}

static void *exchange_state(void *replacement)
{
    void **state = (void **)((uintptr_t)&errno + distance_from_errno), *old = *state;

    *state = replacement;
    return old;
}

void *dlerror_set_aside(void)
{
    return distance_from_errno ? exchange_state(NULL) : NULL;
}

void dlerror_put_back(void *const *saved)
{
    KEEP_ERRNO;

    if (!distance_from_errno)
        return;
    discard_dlerror();
    exchange_state(*saved);
}

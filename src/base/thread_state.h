/* All the thread-local storage of the core. It is initial-exec, so that a query reads it with no
 * call, and such storage comes out of a small reserve that the program's own dlopen needs too.
 * Whatever else a thread keeps is on the heap or behind a pthread key. */
#ifndef BASE_THREAD_STATE_H
#define BASE_THREAD_STATE_H

#include "base/base.h"

struct thread_state {
    /* Used by src/records. */
    struct store *store; /* NULL before the thread's first result */
    uint32_t lost_slots; /* a bit for each slot that failed while no store could be allocated */
    bool marked;         /* urMarkHistory was called since the last failure */

    /* Used by src/logger. */
    volatile bool in_sink;

    /* Used by src/loader. */
    bool in_observer;
    bool errors_are_quiet;
    const struct refresh *refresh; /* the innermost one in progress */
};

_Static_assert(sizeof(struct thread_state) <= 24, "static TLS is scarce");

extern HIDDEN THREAD_LOCAL struct thread_state this_thread;

#endif

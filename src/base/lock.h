/* The core's mutexes. */
#ifndef BASE_LOCK_H
#define BASE_LOCK_H

#include "base/base.h"

#include <pthread.h>

/* Fork handlers that are older than ours run while this thread holds every lock, and may call us.
 */
extern HIDDEN THREAD_LOCAL unsigned locks_held_for_fork;

static inline void lock_take(pthread_mutex_t *lock)
{
    if (LIKELY(!locks_held_for_fork))
        pthread_mutex_lock(lock);
}

static inline void lock_drop(pthread_mutex_t *lock)
{
    if (LIKELY(!locks_held_for_fork))
        pthread_mutex_unlock(lock);
}

/* Defines a mutex that fork holds, so that a child never inherits it locked. */
#define FORK_SAFE_MUTEX(name, order, before_fork, in_child) \
    static pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER; \
    static void name##_before_fork(void) \
    { \
        pthread_mutex_lock(&(name)); \
        locks_held_for_fork++; \
        before_fork; \
    } \
    static void name##_in_parent(void) \
    { \
        locks_held_for_fork--; \
        pthread_mutex_unlock(&(name)); \
    } \
    static void name##_in_child(void) \
    { \
        in_child; \
        locks_held_for_fork--; \
        pthread_mutex_unlock(&(name)); \
    } \
    __attribute__((constructor(order))) static void name##_start(void) \
    { \
        pthread_atfork(name##_before_fork, name##_in_parent, name##_in_child); \
    } \
    static pthread_mutex_t name

#endif

/* A file's one mutex. fork holds it, so that a child never inherits it locked. */
#ifndef ADAPTERS_COMMON_LOCK_H
#define ADAPTERS_COMMON_LOCK_H

#include <pthread.h>

/* Defines take_lock and drop_lock. */
#define DEFINE_LOCK \
    static pthread_mutex_t lock; \
    static void take_lock(void) \
    { \
        pthread_mutex_lock(&lock); \
    } \
    static void drop_lock(void) \
    { \
        pthread_mutex_unlock(&lock); \
    } \
    __attribute__((constructor)) static void guard_fork(void) \
    { \
        pthread_atfork(take_lock, drop_lock, drop_lock); \
    } \
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER

#endif

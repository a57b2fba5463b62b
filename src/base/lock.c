#include "base/lock.h"

/* The guarded locks of the library that this file is linked into, outermost first. */
static _Atomic(struct lock *) guarded;

static void hold_all(void)
{
    for (struct lock *lock = atomic_load(&guarded); lock; lock = lock->next) {
        pthread_mutex_lock(&lock->mutex);
        atomic_store(&lock->forking_thread, pthread_self());
    }
}

static void release_all(void)
{
    for (struct lock *lock = atomic_load(&guarded); lock; lock = lock->next) {
        /* Another thread may have guarded this lock after the fork began. */
        if (!lock_is_held_for_fork(lock))
            continue;
        atomic_store(&lock->forking_thread, 0);
        pthread_mutex_unlock(&lock->mutex);
    }
}

static void release_all_in_child(void)
{
    for (struct lock *lock = atomic_load(&guarded); lock; lock = lock->next)
        if (lock->in_child)
            lock->in_child();
    release_all();
}

void lock_guard_fork(struct lock *lock, void (*in_child)(void))
{
    lock->in_child = in_child;
    lock->next = atomic_load(&guarded);
    atomic_store(&guarded, lock);
    if (!lock->next)
        pthread_atfork(hold_all, release_all, release_all_in_child);
}

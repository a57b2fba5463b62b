#include "gpu/apart.h"

#include "base/base.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_SECONDS = 3 };

struct errand {
    void (*ask)(void *data);
    _Alignas(max_align_t) char data[];
};

static void *run_errand(void *argument)
{
    struct errand *errand = argument;

    errand->ask(errand->data);
    return NULL;
}

/* The program's signals must not be handled on a thread that it does not know of. */
static bool start_without_signals(pthread_t *thread, struct errand *errand)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool started = pthread_create(thread, NULL, run_errand, errand) == 0;

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static bool join_in_time(pthread_t thread)
{
    struct timespec deadline;
    int cancel_state;

    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

    bool joined = pthread_timedjoin_np(thread, NULL, &deadline) == 0;

    pthread_setcancelstate(cancel_state, NULL);
    return joined;
}

void ask_apart(void (*ask)(void *data), void *data, size_t size)
{
    /* Its thread may yet write to it, so it is never freed. No other is started after it. */
    static struct errand *_Atomic abandoned;
    struct errand *errand = abandoned ? NULL : malloc(sizeof *errand + size);
    pthread_t thread;

    if (!errand)
        return;
    errand->ask = ask;
    memcpy(errand->data, data, size);
    if (start_without_signals(&thread, errand) && !join_in_time(thread)) {
        pthread_detach(thread);
        abandoned = errand;
        return;
    }
    memcpy(data, errand->data, size);
    free(errand);
}

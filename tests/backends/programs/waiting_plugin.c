/* A library whose constructor waits for a thread, on which a call to the driver fails. */
#include "backends/test_cuda.h"

#include <pthread.h>

static void *fail(void *unused)
{
    cuInit(1);
    return unused;
}

__attribute__((constructor)) static void wait_for_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, fail, NULL);
    pthread_join(thread, NULL);
}

/* Opens the core, records on a thread, and closes the core before that thread exits. */
#include <dlfcn.h>
#include <pthread.h>
#include <urlast/urlast.h>

static void *core;
static pthread_barrier_t step;

#define CALL(name) ((__typeof__(name) *)dlsym(core, #name))

static void *work(void *unused)
{
    ur_adapter_handle_t mock;
    ur_platform_handle_t platform;
    const char *message;

    CALL(urFindAdapter)("mock", &mock);
    CALL(urGetPlatforms)(mock, 1, &platform, NULL);
    CALL(urSetLastResult)(platform, UR_RESULT_ERROR_UNKNOWN, 1, "still %s", "here");
    CALL(urGetLastResult)(platform, &message);
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    puts(message);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    if (argc != 2 || !(core = dlopen(argv[1], RTLD_NOW)))
        return 2;
    pthread_barrier_init(&step, NULL, 2);
    pthread_create(&thread, NULL, work, NULL);
    pthread_barrier_wait(&step);
    dlclose(core);
    pthread_barrier_wait(&step);
    return pthread_join(thread, NULL);
}

/* For a leak checker. "fork" leaks nothing, in parent or child; "callback" leaks 1234 bytes. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <urlast/host.h>
#include <urlast/mock.h>

static pthread_barrier_t barrier;

static void *fail_and_stay(void *unused)
{
    for (uintptr_t i = 1; i <= 8; i++) {
        urAddMockPlatform((ur_platform_handle_t)i, "extra");
        urScriptMockResult((ur_platform_handle_t)i, UR_RESULT_ERROR_UNKNOWN, 0, "never called");
    }
    UR_CHECK_ERRNO(close(-1));
    urSetLastResult((ur_platform_handle_t)1, UR_RESULT_ERROR_UNKNOWN, 0, "%5000s", "long");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void fork_beside_a_thread_that_failed(void)
{
    pthread_t thread;

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, fail_and_stay, NULL);
    pthread_barrier_wait(&barrier);
    if (fork() == 0)
        exit(0);
    wait(NULL);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
}

static void ignore_line(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)level, (void)message, (void)user_data;
}

static void *leak_a_callbacks_data(void *unused)
{
    urSetLoggerCallback(NULL, ignore_line, malloc(1234), UR_LOGGER_LEVEL_ERROR);
    urSetLoggerCallback(NULL, NULL, NULL, UR_LOGGER_LEVEL_QUIET);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    if (argc > 1 && strcmp(argv[1], "fork") == 0)
        fork_beside_a_thread_that_failed();
    /* On a thread that ends, so that no live stack still holds the pointer. */
    if (argc > 1 && strcmp(argv[1], "callback") == 0 &&
        pthread_create(&thread, NULL, leak_a_callbacks_data, NULL) == 0)
        pthread_join(thread, NULL);
    return 0;
}

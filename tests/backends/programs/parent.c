/* A program that starts children from its threads, and prints what it sees. It knows nothing of
 * urlast. Its first argument names an act. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { VARIABLES = 20000, SMALL_STACK = 64 << 10, THREADS = 4, COMMANDS_EACH = 8 };

static char *huge_environment[2 * VARIABLES];

static void *spawn_with_huge_environment(void *program)
{
    pid_t child;

    if (posix_spawn(&child, *(char **)program, NULL, NULL, program, huge_environment) == 0)
        waitpid(child, NULL, 0);
    return NULL;
}

static void spawn_from_small_stack(char **program, bool inherits)
{
    pthread_attr_t attributes;
    pthread_t thread;

    for (size_t i = 0; i < VARIABLES; i++)
        huge_environment[i] = "A=1";
    for (size_t i = 0; inherits && environ[i] && i + 1 < VARIABLES; i++)
        huge_environment[VARIABLES + i] = environ[i];
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_create(&thread, &attributes, spawn_with_huge_environment, program);
    pthread_join(thread, NULL);
}

static void *run_waiting_shell(void *unused)
{
    printf("status %#x\n", system("echo >&8; read line <&9"));
    return unused;
}

/* Returns once the shell runs. It ends when the returned descriptor is closed. */
static int start_waiting_shell(pthread_t *thread)
{
    int started[2], release[2];

    if (pipe2(started, O_CLOEXEC) != 0 || pipe2(release, O_CLOEXEC) != 0)
        exit(2);
    dup2(started[1], 8);
    dup2(release[0], 9);
    pthread_create(thread, NULL, run_waiting_shell, NULL);
    if (read(started[0], &(char){0}, 1) != 1)
        exit(2);
    return release[1];
}

static void print_environment(void)
{
    for (char **entry = environ; *entry; entry++)
        puts(*entry);
}

static void set_during_system(void)
{
    pthread_t thread;
    int release = start_waiting_shell(&thread);

    setenv("DURING", "1", 1);
    print_environment();
    close(release);
    pthread_join(thread, NULL);
    print_environment();
}

static void disturb_system(void)
{
    pthread_t thread;

    signal(SIGINT, SIG_DFL);
    signal(SIGQUIT, SIG_IGN);
    printf("%#x\n", system("kill -INT $PPID; kill -QUIT $$; exit 3"));
    printf("%#x\n", system("kill -INT $$"));
    printf("%d\n", system(NULL));
    start_waiting_shell(&thread);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    printf("no child %d\n", waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    printf("default %d\n", signal(SIGINT, SIG_DFL) == SIG_DFL);
}

static void *open_pipes(void *command)
{
    for (size_t i = 0; i < COMMANDS_EACH; i++)
        pclose(popen(command, "we"));
    return NULL;
}

static void popen_at_once(char *command)
{
    pthread_t threads[THREADS];

    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, open_pipes, command);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    print_environment();
}

/* Locks its own file, and starts itself twice to ask whether the lock is still there. */
static void lock_self(char *path)
{
    pid_t child;

    fcntl(open(path, O_RDONLY), F_SETLK, &(struct flock){.l_type = F_RDLCK});
    for (int i = 0; i < 2; i++)
        if (posix_spawn(&child, path, NULL, NULL, (char *[]){path, "test-lock", NULL}, environ) ==
            0)
            waitpid(child, NULL, 0);
}

static void test_lock(const char *path)
{
    struct flock lock = {.l_type = F_WRLCK};

    fcntl(open(path, O_RDONLY), F_GETLK, &lock);
    puts(lock.l_type == F_UNLCK ? "unlocked" : "locked");
}

int main(int count, char **arguments)
{
    const char *act = count > 1 ? arguments[1] : "";

    if (strcmp(act, "huge-environment") == 0)
        spawn_from_small_stack(arguments + 2, false);
    else if (strcmp(act, "huge-inherited-environment") == 0)
        spawn_from_small_stack(arguments + 2, true);
    else if (strcmp(act, "set-during-system") == 0)
        set_during_system();
    else if (strcmp(act, "disturb-system") == 0)
        disturb_system();
    else if (strcmp(act, "popen-at-once") == 0)
        popen_at_once(arguments[2]);
    else if (strcmp(act, "lock-self") == 0)
        lock_self(arguments[0]);
    else if (strcmp(act, "test-lock") == 0)
        test_lock(arguments[0]);
    else
        return 2;
    return 0;
}

#include "hook/shell.h"

#include "base/base.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* fork does not wait for this lock, because popen forks while it is held, up to glibc 2.28. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void free_lock_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void follow_forks(void)
{
    pthread_atfork(NULL, NULL, free_lock_in_child);
}

char *const *shell_own_environment(void)
{
    pthread_mutex_lock(&lock);

    char *const *own = environ;

    pthread_mutex_unlock(&lock);
    return own;
}

/* POSIX has these ignored for as long as any thread waits in system. */
static const int terminal_signals[] = {SIGINT, SIGQUIT};
static struct sigaction own_actions[COUNT(terminal_signals)];
static size_t threads_waiting;

/* `to_reset` gets the signals that the shell must not inherit as ignored. */
static void ignore_terminal(sigset_t *to_reset)
{
    sigemptyset(to_reset);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT(terminal_signals); i++) {
        if (threads_waiting == 0)
            sigaction(terminal_signals[i], &(struct sigaction){.sa_handler = SIG_IGN},
                      &own_actions[i]);
        if (own_actions[i].sa_handler != SIG_IGN)
            sigaddset(to_reset, terminal_signals[i]);
    }
    threads_waiting++;
    pthread_mutex_unlock(&lock);
}

static void heed_terminal(void)
{
    pthread_mutex_lock(&lock);
    if (--threads_waiting == 0)
        for (size_t i = 0; i < COUNT(terminal_signals); i++)
            sigaction(terminal_signals[i], &own_actions[i], NULL);
    pthread_mutex_unlock(&lock);
}

static int wait_for(pid_t shell)
{
    int status;

    return TEMP_FAILURE_RETRY(waitpid(shell, &status, 0)) == shell ? status : -1;
}

static void end_shell(void *shell)
{
    kill(*(pid_t *)shell, SIGKILL);
    wait_for(*(pid_t *)shell);
    heed_terminal();
}

static int wait_unless_cancelled(pid_t shell)
{
    int status;

    pthread_cleanup_push(end_shell, &shell);
    status = wait_for(shell);
    pthread_cleanup_pop(false);
    return status;
}

/* environ is not exchanged here, since other threads may set variables while the command runs. */
int shell_system(__typeof__(posix_spawn) *spawn, const char *command, char *const *environment)
{
    char *const arguments[] = {"sh", "-c", (char *)command, NULL};
    sigset_t to_reset, child_ended, own_mask;
    posix_spawnattr_t attributes;
    pid_t shell;

    ignore_terminal(&to_reset);
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child_ended, &own_mask);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &to_reset);
    posix_spawnattr_setsigmask(&attributes, &own_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    int error = spawn(&shell, SHELL_PATH, NULL, &attributes, arguments, environment);

    posix_spawnattr_destroy(&attributes);

    int status = error ? W_EXITCODE(127, 0) : wait_unless_cancelled(shell);

    heed_terminal();
    pthread_sigmask(SIG_SETMASK, &own_mask, NULL);
    if (error)
        errno = error;
    return status;
}

static bool has_same_entries(char *const *one, char *const *other)
{
    while (*one && *other && strcmp(*one, *other) == 0)
        one++, other++;
    return !*one && !*other;
}

/* A copy is never freed, since another thread's getenv may have pointed into it. Returns NULL if
 * there is no memory. */
static char **lasting_copy(char *const *environment)
{
    static char **last;
    size_t count = 0, size = sizeof *last;

    if (last && has_same_entries(last, environment))
        return last;
    for (; environment[count]; count++)
        size += sizeof *last + strlen(environment[count]) + 1;

    /* Not malloc, because a leak checker would report it. */
    char **copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (copy == MAP_FAILED)
        return NULL;

    char *next = (char *)(copy + count + 1);

    for (size_t i = 0; i < count; i++) {
        copy[i] = next;
        next = stpcpy(next, environment[i]) + 1;
    }
    return last = copy;
}

/* Only the C library can make a stream for its pclose, so environ is exchanged for that moment. */
FILE *shell_popen(__typeof__(popen) *open_pipe, const char *command, const char *mode,
                  char *const *environment)
{
    int cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&lock);

    char **own = environ, **lent = lasting_copy(environment);

    if (lent)
        environ = lent;

    FILE *stream = open_pipe(command, mode);

    if (lent && environ == lent)
        environ = own;
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(cancel_state, NULL);
    return stream;
}

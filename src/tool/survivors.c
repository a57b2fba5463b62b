#include "survivors.h"

#include "channel.h"
#include "entrance.h"
#include "output.h"
#include "proc.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A search of /proc can miss a process that is forking or starting a program at that moment. */
enum { SEARCHES_BEFORE_LEAVING = 3, MILLISECONDS_BETWEEN_SEARCHES = 100 };

void survivors_adopt(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
}

bool survivors_exist(void)
{
    pid_t reaped;

    while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return reaped == 0;
}

/* The tool's own processes have the mapping too, and are left out. */
static bool has_mailbox(pid_t pid)
{
    return pid != entrance_guard_pid() && pid != getppid() &&
           proc_file_holds(pid, "maps", entrance_address()->name);
}

static bool could_report(pid_t pid)
{
    return proc_file_holds(pid, "environ", entrance_address()->name) || has_mailbox(pid);
}

pid_t survivors_find_reporter(void)
{
    return proc_find(has_mailbox);
}

bool survivors_stay_behind(void)
{
    sigset_t all, before;

    /* The tool's handlers pass signals on to the program, and must never run in the copy. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    fflush(NULL);

    pid_t copy = fork();

    if (copy < 0) {
        output_note("cannot stay for the processes that outlive the program: %s", strerror(errno));
        channel_close();
    }
    if (copy != 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        return false;
    }
    setsid();
    /* A daemon leaves its folder so that the file system can be unmounted. */
    (void)!chdir("/");
    for (int signal_number = 1; signal_number < NSIG; signal_number++)
        signal(signal_number,
               signal_number == SIGPIPE || signal_number == SIGXFSZ ? SIG_IGN : SIG_DFL);
    entrance_guard();
    sigprocmask(SIG_UNBLOCK, &all, NULL);
    return true;
}

static void serve_for(long milliseconds)
{
    struct timespec start, now;

    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long passed = 0; passed < milliseconds;) {
        channel_poll(NULL, 0, (int)(milliseconds - passed));
        clock_gettime(CLOCK_MONOTONIC, &now);
        passed = (now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000;
    }
}

void survivors_serve(void)
{
    enum { MILLISECONDS_BETWEEN_CHECKS = 500 };
    pid_t survivor = 0;

    for (int misses = 0; misses < SEARCHES_BEFORE_LEAVING; misses = survivor ? 0 : misses + 1) {
        serve_for(survivor ? MILLISECONDS_BETWEEN_CHECKS : MILLISECONDS_BETWEEN_SEARCHES);
        if (!survivor || !could_report(survivor))
            survivor = proc_find(could_report);
    }
}

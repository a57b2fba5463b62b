#include "workers.h"

#include "launch.h"
#include "output.h"
#include "trial.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_TEXT = 8192 };

struct result {
    size_t index;
    enum outcome outcome;
    char rule[LONGEST_TEXT], site[LONGEST_TEXT], detail[LONGEST_TEXT];
};

static pid_t workers[WORKERS_MOST];

static noreturn void die_of_errno(void)
{
    output_die(EXIT_TOOL_FAILED, "sweep: cannot start a worker: %s", strerror(errno));
}

static void send_result(int line, size_t index, const struct row *row)
{
    struct result result = {.index = index, .outcome = row->outcome};

    snprintf(result.rule, sizeof result.rule, "%s", row->rule);
    snprintf(result.site, sizeof result.site, "%s", row->site ? row->site : "");
    snprintf(result.detail, sizeof result.detail, "%s", row->detail);
    if (send(line, &result, sizeof result, MSG_NOSIGNAL) < 0)
        _exit(EXIT_TOOL_FAILED);
}

static noreturn void be_worker(const struct work *work, atomic_size_t *next_row, int line)
{
    /* A trial takes this as an interruption, and so leaves none of the program's processes. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (size_t index; (index = atomic_fetch_add(next_row, 1)) < work->row_count;) {
        int interruption = work->run_row(&work->rows[index]);

        if (interruption)
            launch_die_of(interruption);
        send_result(line, index, &work->rows[index]);
    }
    _exit(work->conclude() ? EXIT_SUCCESS : EXIT_TOOL_FAILED);
}

/* Returns false once every worker has closed the line. */
static bool take_result(const struct work *work, int line)
{
    struct result result;

    if (recv(line, &result, sizeof result, 0) != sizeof result)
        return false;

    struct row *row = &work->rows[result.index];

    free(row->rule);
    row->rule = output_format("%s", result.rule);
    row->site = *result.site ? output_format("%s", result.site) : NULL;
    row->detail = output_format("%s", result.detail);
    row->outcome = result.outcome;
    work->on_result(row);
    return true;
}

/* Returns the signal that interrupted the tool, or 0. */
static int take_results(const struct work *work, int line)
{
    struct pollfd watched[] = {{line, POLLIN, 0}, {trial_signals(), POLLIN, 0}};
    int interruption = 0;

    do {
        poll(watched, sizeof watched / sizeof *watched, -1);

        int latest = trial_take_interruption();

        for (size_t i = 0; latest && i < work->worker_count; i++)
            kill(workers[i], latest);
        interruption = latest ? latest : interruption;
    } while (!watched[0].revents || take_result(work, line));
    return interruption;
}

struct work_end workers_run(const struct work *work)
{
    atomic_size_t *next_row =
        mmap(NULL, sizeof *next_row, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];

    if (next_row == MAP_FAILED || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        die_of_errno();
    for (size_t i = 0; i < work->worker_count; i++) {
        if ((workers[i] = fork()) < 0)
            die_of_errno();
        if (workers[i] == 0) {
            close(ends[0]);
            be_worker(work, next_row, ends[1]);
        }
    }
    close(ends[1]);

    struct work_end end = {.interruption = take_results(work, ends[0])};

    for (size_t i = 0; i < work->worker_count; i++) {
        int status = 0;

        waitpid(workers[i], &status, 0);
        end.has_failed |= status != 0;
        if (WIFSIGNALED(status) && !end.interruption)
            end.interruption = WTERMSIG(status);
    }
    close(ends[0]);
    munmap(next_row, sizeof *next_row);
    return end;
}

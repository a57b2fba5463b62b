#include "group_signals.h"

#include <errno.h>
#include <signal.h>
#include <stdnoreturn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int line = -1;
static pid_t witness;

/* Otherwise pkill would reach both the tool and the witness, as a signal to the group does. */
static void take_another_name(char **argv)
{
    prctl(PR_SET_NAME, "signal-witness");
    memset(program_invocation_name, 0, strlen(program_invocation_name));
    for (; *argv; argv++)
        memset(*argv, 0, strlen(*argv));
}

static noreturn void testify(int tool)
{
    unsigned char signal_number;
    sigset_t only;

    dup2(tool, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    while (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &signal_number, 1)) == 1) {
        sigemptyset(&only);
        sigaddset(&only, signal_number);

        bool saw = sigtimedwait(&only, NULL, &(struct timespec){0}) > 0;

        send(STDIN_FILENO, &saw, sizeof saw, 0);
    }
    _exit(0);
}

void group_signals_start(char **argv)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    witness = fork();
    if (witness == 0) {
        take_another_name(argv);
        testify(ends[1]);
    }
    close(ends[1]);
    line = ends[0];
}

/* Linux signals a group's newest member first, so the witness has the signal by now. */
bool group_signals_take(int signal_number)
{
    unsigned char question = (unsigned char)signal_number;
    bool saw;

    return send(line, &question, 1, MSG_NOSIGNAL) == 1 && read(line, &saw, sizeof saw) > 0 && saw;
}

void group_signals_continue(void)
{
    if (witness > 0)
        kill(witness, SIGCONT);
}

void group_signals_end(void)
{
    if (witness > 0 && kill(witness, SIGKILL) == 0)
        waitpid(witness, NULL, 0);
}

#include "bell.h"

#include "output.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static struct mailbox *watched;
static pthread_t thread;
static int rung = -1;
static atomic_bool must_stop;

static void *pass_on_rings(void *unused)
{
    for (unsigned heard = watched->bell; !must_stop; heard = watched->bell) {
        atomic_fetch_add(&watched->pulse, 1);
        eventfd_write(rung, 1);
        mailbox_wait(&watched->bell, heard, MAILBOX_PULSE_MILLISECONDS);
    }
    return unused;
}

int bell_start(struct mailbox *mailbox)
{
    sigset_t all, before;

    watched = mailbox;
    must_stop = false;
    rung = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    /* The thread inherits the mask, and so leaves every signal to the main thread. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    int error = rung < 0 ? errno : pthread_create(&thread, NULL, pass_on_rings, NULL);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        output_die(EXIT_TOOL_FAILED, "cannot listen for the program: %s", strerror(error));
    return rung;
}

void bell_stop(void)
{
    if (rung < 0)
        return;
    must_stop = true;
    mailbox_ring(watched);
    pthread_join(thread, NULL);
    close(rung);
    rung = -1;
}

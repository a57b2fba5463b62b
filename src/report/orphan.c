#include "orphan.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat first_stderr;

void orphan_start(void)
{
    fstat(STDERR_FILENO, &first_stderr);
}

/* A program that closed its descriptors may have one of its data files there now. */
static bool stderr_is_unchanged(void)
{
    struct stat now;

    return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev &&
           now.st_ino == first_stderr.st_ino;
}

static void write_without_sigpipe(const char *text, size_t length)
{
    sigset_t pipe_only, mask, pending;

    sigemptyset(&pipe_only);
    sigaddset(&pipe_only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_only, &mask);
    sigpending(&pending);
    while (length > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(STDERR_FILENO, text, length));

        if (written < 0)
            break;
        text += written;
        length -= (size_t)written;
    }
    if (length > 0 && !sigismember(&pending, SIGPIPE))
        sigtimedwait(&pipe_only, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void orphan_print(const ur_record_t *record)
{
    static const char prefix[] = "urlast: ";
    size_t length = urEscapeText(NULL, 0, record->message, record->message_length);
    char *line = stderr_is_unchanged() ? malloc(sizeof prefix + length) : NULL;

    if (!line)
        return;

    char *text = stpcpy(line, prefix);

    urEscapeText(text, length + 1, record->message, record->message_length);
    text[length] = '\n';
    write_without_sigpipe(line, sizeof prefix + length);
    free(line);
}

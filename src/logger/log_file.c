#include "logger/log_file.h"

#include "base/path_pattern.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    FIRST_OWN_DESCRIPTOR = 3,
    /* Not blocking, or opening a FIFO with no reader would hang the program. */
    OPEN_MODE = O_WRONLY | O_APPEND | O_NONBLOCK,
};

bool log_file_open(struct log_file *file)
{
    struct text path;
    int descriptor = -1;

    text_start(&path, MESSAGE_LIMIT);
    path_pattern_expand(&path, file->pattern);
    if (path.lost)
        errno = ENOMEM;
    else
        descriptor = open(path.data, OPEN_MODE | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    text_free(&path);

    /* A program that closed its stdout must not find our file there. */
    if (descriptor >= 0 && descriptor < FIRST_OWN_DESCRIPTOR) {
        int low = descriptor;

        descriptor = fcntl(low, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
        close(low);
    }
    file->descriptor = descriptor;
    file->opened_by = getpid();
    if (descriptor >= 0)
        file->traits = descriptor_examine(descriptor);
    return descriptor >= 0;
}

/* The mode is compared too, because a new file can get the inode of a log that was deleted. */
static bool is_still_open(const struct log_file *file)
{
    /* A sandbox that denies statx leaves the inode unknown. */
    return (!file->traits.place.inode ||
            descriptor_leads_to(file->descriptor, file->traits.place)) &&
           (fcntl(file->descriptor, F_GETFL) & OPEN_MODE) == OPEN_MODE;
}

bool log_file_revive(struct log_file *file)
{
    if (is_still_open(file)) {
        if (!strstr(file->pattern, "%p") || file->opened_by == getpid())
            return true;
        close(file->descriptor);
    }
    return log_file_open(file);
}

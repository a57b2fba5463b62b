#include "own_stderr.h"

#include "base/descriptor.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat first_stderr;

void own_stderr_start(void)
{
    fstat(STDERR_FILENO, &first_stderr);
}

/* A program that closed its descriptors may have one of its data files there now. A file that it
 * opened for appending is taken to be its log. */
static bool stderr_is_for_messages(void)
{
    struct stat now;

    if (fstat(STDERR_FILENO, &now) != 0)
        return false;
    if (now.st_dev == first_stderr.st_dev && now.st_ino == first_stderr.st_ino)
        return true;
    return S_ISREG(now.st_mode) && fcntl(STDERR_FILENO, F_GETFL) & O_APPEND;
}

void own_stderr_print(const ur_record_t *record, const char *remark)
{
    struct text line;

    if (!stderr_is_for_messages())
        return;
    text_start(&line, 4 * MESSAGE_LIMIT);
    text_append_string(&line, "urlast: ");
    text_append_escaped(&line, record->message, record->message_length);
    text_append_string(&line, remark);
    text_append_string(&line, "\n");
    descriptor_write(STDERR_FILENO, (struct descriptor_traits){.may_signal = true}, line.data,
                     line.length);
    text_free(&line);
}

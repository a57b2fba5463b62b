/* A log file's descriptor, which the program may close or reuse at any time. */
#ifndef LOGGER_LOG_FILE_H
#define LOGGER_LOG_FILE_H

#include "base/text.h"

#include <sys/stat.h>

struct log_file {
    const char *pattern; /* absolute, so that chdir cannot move a child's file */
    int descriptor;
    struct stat status; /* from when it was opened */
    pid_t opened_by;
};

/* These return false, with errno set, if the file cannot be opened. */
bool log_file_open(struct log_file *file);
/* Opens the file again if the descriptor is no longer its own, or if a child needs its own %p. */
bool log_file_revive(struct log_file *file);

static inline bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

#endif

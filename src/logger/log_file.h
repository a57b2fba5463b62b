/* A log file's descriptor, which the program may close or reuse at any time. */
#ifndef LOGGER_LOG_FILE_H
#define LOGGER_LOG_FILE_H

#include "base/descriptor.h"

#include <sys/types.h>

struct log_file {
    const char *pattern; /* absolute, so that chdir cannot move a child's file */
    int descriptor;
    struct descriptor_traits traits; /* from when it was opened */
    pid_t opened_by;
};

/* These return false, with errno set, if the file cannot be opened. */
bool log_file_open(struct log_file *file);
/* Opens the file again if the descriptor is no longer its own, or if a child needs its own %p. */
bool log_file_revive(struct log_file *file);

#endif

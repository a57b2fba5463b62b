/* Finding the very file that a program loaded a module from. Its path may by now name another. */
#ifndef TOOL_MODULE_FILE_H
#define TOOL_MODULE_FILE_H

#include "failure.h"

#include <sys/stat.h>

struct module_file {
    char *path;     /* absolute, if possible; the caller frees it */
    int descriptor; /* the caller closes it; -1 if the file is gone, or may have changed */
    struct stat status;
};

struct module_file module_file_open(const struct frame *frame, pid_t pid);

#endif

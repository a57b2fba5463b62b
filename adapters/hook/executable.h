/* Looking at a program's file before it is started. Safe between vfork and exec. */
#ifndef ADAPTERS_HOOK_EXECUTABLE_H
#define ADAPTERS_HOOK_EXECUTABLE_H

#include "base/span.h"

/* Opens the file that exec would run, searching PATH if asked to. Returns -1 if it cannot. */
int executable_open(const char *file, bool search_path);
/* Returns NULL if the program will load the preloaded hook, or why it will not. */
const char *executable_obstacle(int file);
/* Whether the file names a library with one of these stems, separated by commas. */
bool executable_names_library(int file, struct span stems);

#endif

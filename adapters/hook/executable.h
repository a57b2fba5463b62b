/* Looking at a program's file before it is started. Safe between vfork and exec. */
#ifndef ADAPTERS_HOOK_EXECUTABLE_H
#define ADAPTERS_HOOK_EXECUTABLE_H

#include "base/span.h"

/* Opens the file that exec would run, searching PATH if asked to. Returns -1 if it cannot.
 * `folder` is as for openat. */
int executable_open(int folder, const char *file, bool search_path);
void executable_close(int file);
/* Returns NULL if the program will load the preloaded hook, or why it will not. */
const char *executable_obstacle(int file);
/* Whether the program has no dynamic linker to preload the hook, and yet can load libraries. */
bool executable_is_static_glibc(int file);
/* Whether the file names a library with one of these stems, separated by commas. */
bool executable_names_library(int file, struct span stems);

#endif

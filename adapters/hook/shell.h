/* system and popen with an environment of our choice. The C library's take none. These are needed
 * only after the program has dropped one of urlast's variables. */
#ifndef ADAPTERS_HOOK_SHELL_H
#define ADAPTERS_HOOK_SHELL_H

#include <spawn.h>
#include <stdio.h>

#define SHELL_PATH "/bin/sh"

/* The program's environ, and never the one that another thread has lent to popen. */
char *const *shell_own_environment(void);

/* The first argument of each is the C library's own function. */
int shell_system(__typeof__(posix_spawn) *spawn, const char *command, char *const *environment);
FILE *shell_popen(__typeof__(popen) *open_pipe, const char *command, const char *mode,
                  char *const *environment);

#endif

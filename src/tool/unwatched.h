/* Backends that a program uses where urlast cannot see their failures. */
#ifndef TOOL_UNWATCHED_H
#define TOOL_UNWATCHED_H

#include "failure.h"

/* Prints the line, unless --ignore names the backend. */
void unwatched_add(const char *backend, const char *reason);
/* Returns false unless the report is about such a backend. Prints each backend and reason once. */
bool unwatched_take(const struct failure *report);
/* Takes a line of the program's output, in which a process that is cut off from the tool may say
 * the same. */
void unwatched_overhear(const char *line);
/* Prints the suspicions that nobody withdrew. Returns whether any backend has gone unwatched,
 * other than those that --ignore names. */
bool unwatched_conclude(void);

#endif

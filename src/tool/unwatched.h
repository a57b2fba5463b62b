/* Backends that a program uses where urlast cannot see their failures. */
#ifndef TOOL_UNWATCHED_H
#define TOOL_UNWATCHED_H

#include "failure.h"

/* Returns false unless the report is about such a backend. Prints each backend and reason once. */
bool unwatched_take(const struct failure *report);
/* Prints the suspicions that nobody withdrew. Returns whether any backend has gone unwatched,
 * other than those that --ignore names. */
bool unwatched_conclude(void);

#endif

#ifndef TOOL_SHOW_H
#define TOOL_SHOW_H

#include "stack.h"

/* Prints a failure and its stack. The process is named unless it is `main_pid`. */
void show_failure(FILE *out, const struct failure *failure, const struct stack *stack,
                  pid_t main_pid);

#endif

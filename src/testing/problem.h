/* The text behind urGetTestingError. */
#ifndef TESTING_PROBLEM_H
#define TESTING_PROBLEM_H

#include <stdbool.h>
#include <stdio.h>

/* Runs `attempt`, keeping errno. If it returns false, what it printed becomes this thread's testing
 * error. With no memory to print to, it is not run and fails. */
bool problem_catch(bool (*attempt)(const void *argument, FILE *problem), const void *argument);

#endif

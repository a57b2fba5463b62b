/* Runs a scenario with each of its allocations failing in turn: once, and then for good. */
#ifndef TESTS_MEMORY_TRIAL_H
#define TESTS_MEMORY_TRIAL_H

#include "support/core.h"

#include <unistd.h>

#define NO_MEMORY UR_RESULT_ERROR_OUT_OF_HOST_MEMORY

enum { NOTHING_FAILED, SOMETHING_FAILED, FAULT };

/* For use in a scenario, since Check's assertions allocate. */
#define require(condition) \
    do { \
        if (!(condition)) { \
            dprintf(STDERR_FILENO, "line %d: %s", __LINE__, #condition); \
            _exit(FAULT); \
        } \
    } while (0)

/* Fails the test if a run crashes, breaks a requirement or leaks. */
void fail_each_allocation(void (*scenario)(void));

#endif

/* What the suites of start-up and code loading share. */
#ifndef TESTS_SETUP_SUPPORT_H
#define TESTS_SETUP_SUPPORT_H

#include "support/suite.h"
#include "support/system.h"

#define KERNELS "tests/setup/programs/kernels.cu"

/* Returns the output of a command that has to succeed. */
char *must_run(const char *command);
/* Skips the test unless the program is on PATH. */
void need_program(const char *name);
/* Runs a command bare and under `urlast run`, checks that it does the same, and returns the report.
 * `settings` are NAME=VALUE words. */
char *watch(const char *settings, const char *command);
/* The same, in a private mount namespace with a /dev and a /proc/driver of its own. `preparation`
 * fills those in; the command then runs with no privileges. */
char *watch_on_machine(const char *preparation, const char *settings, const char *command);

#define assert_one_failure(report) assert_contains(report, "urlast: 1 failure\n")

#endif

/* Runs the programs that mistake.h describes. */
#ifndef TESTS_BACKENDS_EXPLAINED_H
#define TESTS_BACKENDS_EXPLAINED_H

#include "support/suite.h"
#include "support/system.h"

/* Runs the command under `urlast run` with the options. */
struct outcome run_watched(const char *environment, const char *options, const char *command);
/* Each report is as the program wants it, and the program prints and ends as it does bare. */
struct outcome assert_mistakes_explained(const char *environment, const char *command);

#endif

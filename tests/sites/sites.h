/* The tests of call sites build their own programs, since the flags and folders are the subject. */
#ifndef TESTS_SITES_SITES_H
#define TESTS_SITES_SITES_H

#include "support/suite.h"
#include "support/system.h"

#define URLAST build_path("bin/urlast")
#define PROGRAMS "tests/sites/programs/"

/* Returns "FILE:LINE)\n" for the line of a file in programs/ that ends in "mark: MARK". */
char *marked(const char *file, const char *mark);
/* Runs a command that must succeed in the scratch folder, which has a copy of programs/. In it,
 * $URLAST is the tool and $FLAGS builds with the library. Returns its standard error. */
char *in_scratch(const char *command);
void need_program(const char *name);

#endif

/* Where the core's adapters and modules are, and whether they will call this copy of the core.
 * home.c answers for the shared library, and static_home.c for the static one. */
#ifndef LOADER_HOME_H
#define LOADER_HOME_H

#include "base/base.h"

#define HOME_CORE_FILE "liburlast.so.0"
#define HOME_UNKNOWN \
    "the core is linked statically, and the dynamic linker finds no " HOME_CORE_FILE
#define HOME_NOT_EXPORTED \
    "the core is linked statically but not exported; link the program with " \
    "`pkg-config --libs urlast-static`"

/* The folder that holds the shared core, wherever it was built, installed or moved to; or NULL. */
const char *home_folder(void);
/* With two shared cores in a process, modules are linked with the first, whoever opens them. */
bool home_is_first_copy(void);
/* False for a static core whose functions a module cannot reach. */
bool home_is_exported(void);

#endif

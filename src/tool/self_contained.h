#ifndef TOOL_SELF_CONTAINED_H
#define TOOL_SELF_CONTAINED_H

#include <stdbool.h>

/* Returns true if a program surely uses no backend: it calls only the C library, and neither loads
 * a library nor starts another program. `program` is sought as execvp(3) would. */
bool self_contained(const char *program);

#endif

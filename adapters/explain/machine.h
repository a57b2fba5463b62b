/* Checks of the machine that a backend runs on: its variables and its device nodes. */
#ifndef ADAPTERS_EXPLAIN_MACHINE_H
#define ADAPTERS_EXPLAIN_MACHINE_H

#include "explain/why.h"

/* Remarks on the variable's value, if it is set. */
void remark_on_variable(struct why *why, const char *name);
/* Remarks on a kernel driver's device file, if it cannot be opened. */
void remark_on_device_node(struct why *why, const char *path);

#endif

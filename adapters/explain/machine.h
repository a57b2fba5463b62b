/* Checks of the machine that a backend runs on: its variables, driver files and device nodes. */
#ifndef ADAPTERS_EXPLAIN_MACHINE_H
#define ADAPTERS_EXPLAIN_MACHINE_H

#include "explain/findings.h"

/* Remarks on the variable's value, if it is set. */
void remark_on_variable(struct why *why, const char *name);
/* Remarks on a kernel driver's device file, if it cannot be opened. */
void remark_on_device_node(struct why *why, const char *path);
/* The same for the first file that matches, if none of them can be opened. */
void remark_on_device_nodes(struct why *why, const char *pattern);

/* Appends "'NAME', which ...", for a driver that a loader has tried and left out. Every driver
 * exports `entry_point`. `noun` is such as "an OpenCL driver", and `thing` such as "platform". */
void tell_driver_library(struct text *text, const char *name, const char *entry_point,
                         const char *noun, const char *thing);

#endif

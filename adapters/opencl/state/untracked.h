/* What the program may have done out of urlast's sight. A handle or kernel argument that was not
 * seen is then no proof of a mistake. */
#ifndef ADAPTERS_OPENCL_STATE_UNTRACKED_H
#define ADAPTERS_OPENCL_STATE_UNTRACKED_H

#include <stdbool.h>

/* Notes that the program can call this function, whose effects are not tracked. NULL stands for any
 * function, as when capture begins after OpenCL has started. */
void untracked_note_function(const char *name);

/* Passes that on to the flight record, which is new in a forked child. */
void untracked_tell_record(void);

bool untracked_objects_possible(void);
bool untracked_arguments_possible(void);

#endif

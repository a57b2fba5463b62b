/* The variables that lead a process to urlast. A parent that drops or replaces them would leave its
 * children unwatched, so the hook adds them again at exec, and hides the additions in the child. */
#ifndef ADAPTERS_HOOK_INHERITANCE_H
#define ADAPTERS_HOOK_INHERITANCE_H

#include "base/span.h"

/* Reads the environment that the process began with, and returns its value of HOOK_VARIABLE. */
struct span inheritance_start(void);
/* Puts the hidden URLAST_ variables into the environment, for the core to read. */
void inheritance_reveal(void);

const char *inheritance_hook_path(void);
/* The value of URLAST_REPORT that this process began with or has since set, or NULL. */
const char *inheritance_channel(void);

/* The rest calls no malloc and changes no variable, since it runs between vfork and exec. */

/* The value that a child with this environment gets for a URLAST_ variable, or NULL. */
const char *inheritance_value(char *const *environment, const char *name);
/* Whether a child with this environment is to be watched, so that inheritance_pass has work. */
bool inheritance_applies(char *const *environment);
/* Calls `start` with the child's environment, which is `environment` itself if that needs no
 * change, and returns its result. Unless `can_load_hook`, the hook is taken out of LD_PRELOAD. */
int inheritance_pass(char *const *environment, bool can_load_hook,
                     int (*start)(char *const *environment, void *data), void *data);

#endif

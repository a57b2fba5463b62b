/* Settings as people type them, in a shell, a unit file or a file with DOS line endings. */
#ifndef BASE_SETTING_H
#define BASE_SETTING_H

#include "base/span.h"

/* Without the space around it, and without quotes that enclose all of it. */
struct span setting_clean(struct span typed);
/* Whether the cleaned value is empty, off, none, 0, no or false, in any case. */
bool setting_is_off(struct span typed);
/* Whether it is on, 1, yes or true, in any case. */
bool setting_is_on(struct span typed);

/* A variable's cleaned value. Empty if it is not set, or if the program runs setuid. The span
 * points into the environment, and is not NUL-terminated. */
struct span setting_read(const char *variable);
/* As setting_read, but also empty if the value means off. */
struct span setting_read_unless_off(const char *variable);

#endif

/* Whether a name is that of any call or code. The adapters list their codes, but only the calls
 * that they can refuse, and a check macro can name any function at all. So the symbols of what the
 * program loaded are searched too. */
#ifndef TOOL_KNOWN_NAMES_H
#define TOOL_KNOWN_NAMES_H

#include "testing/catalog.h"

#include <sys/types.h>

bool known_names_lists(const struct catalog *catalog, const char *typed);
/* Returns the set whose functions are named like this, or NULL. */
const struct catalog_entry *known_names_api_of(const struct catalog *catalog, const char *typed);
/* Notes which files a process has loaded. */
void known_names_note_process(pid_t pid);
/* For a name that the catalog does not list. Returns true unless it is surely no function's. This
 * may load a backend's library. */
bool known_names_may_be_function(const struct catalog *catalog, const char *typed);
/* Returns the listed name that is most like it, or NULL if none is much like it. */
const char *known_names_nearest(const struct catalog *catalog, const char *typed);

#endif

/* Where an earlier call was made. A site is kept as a return address until a message needs it. */
#ifndef ADAPTERS_HOOKED_SITE_H
#define ADAPTERS_HOOKED_SITE_H

#include "explain/findings.h"

/* The phrase " at /path/of/module+0x1a2b", which addr2line reads and urlast(1) turns into a line.
 * It is "" for a site that is NULL or in no file. */
const char *at_site(struct why *why, const void *site);

#endif

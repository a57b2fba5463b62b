/* Finding backends' libraries among the loaded objects, and sending their functions to stubs. */
#ifndef ADAPTERS_HOOK_MODULES_H
#define ADAPTERS_HOOK_MODULES_H

#include "hook/adapters.h"

/* Starts the adapters whose libraries have been loaded, and hooks those libraries. Unless forced,
 * it looks only at the objects that are new since the last time. */
void modules_scan(bool forced);

#endif

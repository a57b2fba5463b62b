/* The pointers to a backend's functions that the dynamic linker has already filled in. */
#ifndef ADAPTERS_HOOK_REFERENCES_H
#define ADAPTERS_HOOK_REFERENCES_H

#include "hook/hook.h"

/* Points the object's references at the stubs. A backend's references to its own functions get the
 * functions themselves, so that whatever reaches a stub is the program's call. */
void references_rebind(const struct image *image);
/* Notes that the adapter's own libraries may get the stubs of this symbol. */
void references_note_inner(const struct hook_adapter *adapter, const char *symbol);

#endif

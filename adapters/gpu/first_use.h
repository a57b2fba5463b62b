/* Which process started the backend. A child of fork cannot use what its parent started. */
#ifndef ADAPTERS_GPU_FIRST_USE_H
#define ADAPTERS_GPU_FIRST_USE_H

#include "explain/why.h"

/* For a function that starts the backend. Only the first call counts. */
void first_use_note(const char *function);
/* The same before the first call of any function of a runtime, most of which start it. */
void first_use_note_runtime(const char *function);
/* The function that was noted, or NULL. */
const char *first_use_function(void);
/* Returns whether an ancestor started the backend, and then appends the explanation. */
bool first_use_tell_fork(struct text *text, const char *backend);

/* For cuInit and hipInit. */
void check_no_flags(struct why *why, unsigned flags);

#endif

/* The backends, calls and codes of --ignore. */
#ifndef TOOL_IGNORE_H
#define TOOL_IGNORE_H

#include "failure.h"

/* Cuts `list` up and keeps the pieces. */
void ignore_add(char *list);
/* Returns the report_mode flags that ignore_remark needs. */
unsigned ignore_modes(void);
bool ignore_matches(const struct failure *failure);
/* Returns whether the list has the whole backend, as "cuda" or "cuda:*". */
bool ignore_covers_backend(const char *backend);
/* After the run: points out the names that matched nothing and are no call or code. */
void ignore_remark(void);

#endif

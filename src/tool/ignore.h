/* The calls and codes of --ignore. */
#ifndef TOOL_IGNORE_H
#define TOOL_IGNORE_H

#include "failure.h"

/* Cuts `list` up and keeps the pieces. */
void ignore_add(char *list);
bool ignore_matches(const struct failure *failure);
/* Returns whether the list has the whole backend, as "cuda" or "cuda:*". */
bool ignore_covers_backend(const char *backend);

#endif

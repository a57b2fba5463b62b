/* The calls and codes of --ignore. */
#ifndef TOOL_IGNORE_H
#define TOOL_IGNORE_H

#include "failure.h"

/* Cuts `list` up and keeps the pieces. */
void ignore_add(char *list);
bool ignore_matches(const struct failure *failure);

#endif

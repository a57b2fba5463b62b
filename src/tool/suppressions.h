/* The entries of --suppressions. */
#ifndef TOOL_SUPPRESSIONS_H
#define TOOL_SUPPRESSIONS_H

#include "stack.h"

/* Ends the tool if the file cannot be used. */
void suppressions_read(const char *path);
bool suppressions_match(const struct failure *failure, const struct stack *stack);
/* After the run: names the entries that matched nothing. */
void suppressions_remark(void);
/* Returns "FILE:LINE" or "MODULE+OFFSET", as a report shows it. The caller frees it. */
char *suppressions_position(const struct place *place);

#endif

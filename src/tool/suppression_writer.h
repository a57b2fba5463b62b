/* The file of --gen-suppressions. Entries are added as failures come, so a crash loses none. */
#ifndef TOOL_SUPPRESSION_WRITER_H
#define TOOL_SUPPRESSION_WRITER_H

#include "stack.h"

/* Keeps what the file holds. Ends the tool if it cannot be opened. */
void suppression_writer_open(const char *path);
/* Appends an entry for the failure, if a file is open and lacks it. */
void suppression_writer_add(const struct failure *failure, const struct stack *stack);
bool suppression_writer_has_failed(void);

#endif

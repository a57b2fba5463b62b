/* Tells a signal sent to the whole process group, which the program has had too, from one sent to
 * the tool alone. The kernel does not say which it was, so an idle process in the group does. */
#ifndef TOOL_WITNESS_H
#define TOOL_WITNESS_H

#include <stdbool.h>

/* Every signal must be blocked. `argv` is the tool's own. */
void witness_start(char **argv);
/* For a signal handler, during which every signal is blocked. */
bool witness_saw(int signal_number);
void witness_continue(void);
void witness_end(void);

#endif

/* Tells a signal sent to the whole process group, which the program has had too, from one sent to
 * the tool alone. The kernel does not say which it was, so an idle process in the group does. */
#ifndef TOOL_GROUP_SIGNALS_H
#define TOOL_GROUP_SIGNALS_H

#include <stdbool.h>

/* Every signal must be blocked. `argv` is the tool's own. */
void group_signals_start(char **argv);
/* For a signal handler, during which every signal is blocked. */
bool group_signals_take(int signal_number);
void group_signals_continue(void);
void group_signals_end(void);

#endif

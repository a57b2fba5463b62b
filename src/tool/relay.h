/* Makes the tool a faithful stand-in for the program: what is sent to the one reaches the other
 * once, and the tool stops and continues with it. */
#ifndef TOOL_RELAY_H
#define TOOL_RELAY_H

/* Starts the program. */
void relay_start(char **program);
/* Serves the channel until the program ends, and returns its wait status. */
int relay_wait(void);

#endif

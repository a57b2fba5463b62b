/* The rules that the tool applies itself, as programs report their calls: those of a sweep, and
 * those that name a process, since only the tool knows the names. */
#ifndef TOOL_INJECTION_H
#define TOOL_INJECTION_H

#include "failure.h"

/* Takes the rules of --inject. Those that name no process go to the environment, where each
 * process applies them at no cost in waiting. Returns whether there was any rule. */
bool injection_add_option(const char *rules);
/* Replaces all rules with one that is right. Without a process it is for the first to make a call.
 */
void injection_set(const char *text);
/* Returns the report_mode flags that the rules need. */
unsigned injection_modes(void);
/* Answers a REPORT_CALL. */
struct report_reply injection_decide(const struct failure *call);

#endif

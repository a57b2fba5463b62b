/* Starting a program, and ending as it did. */
#ifndef TOOL_LAUNCH_H
#define TOOL_LAUNCH_H

#include <stdbool.h>
#include <stdnoreturn.h>
#include <sys/types.h>

/* Returns the program's pid once it is running, or ends the tool as a shell would. Between the fork
 * and the exec run `in_tool`, which may be NULL, and then `in_child`. The program is killed if the
 * tool is. */
pid_t launch_program(char **argv, void (*in_tool)(void), void (*in_child)(void));
/* The pid of the program that was launched last. It is known before its first report. */
pid_t launch_pid(void);
/* Seconds since some fixed moment. */
double launch_clock(void);
/* Whether the signal is one that a program brings on itself by going wrong. */
bool launch_is_fault(int signal_number);
/* Ends the tool by a signal, as if that had been its own fate, but leaves no core file. */
noreturn void launch_die_of(int signal_number);

#endif

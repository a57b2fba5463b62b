/* One run of a program in a sweep, with its output captured and a limit on its time. */
#ifndef TOOL_TRIAL_H
#define TOOL_TRIAL_H

#include <stdbool.h>
#include <stddef.h>

struct trial {
    int status; /* as from waitpid */
    bool timed_out;
    bool left_processes; /* some of its process group outlived it, and were killed */
    int interruption;    /* a signal that the tool got, or 0 */
    double seconds;
    char incident[240]; /* where a process crashed or hung, if its flight record says; or "" */
};

/* Gets each line that the program prints. A very long one comes in pieces. */
typedef void (*trial_listener)(int stream, const char *line, size_t length);

/* Serves the channel meanwhile. Kills whatever is left of the program's process group. */
struct trial trial_run(char **program, double time_limit, trial_listener listen);

/* After the first trial, the tool gets its signals through this descriptor. */
int trial_signals(void);
/* Returns a signal that has come to interrupt the tool, or 0. */
int trial_take_interruption(void);

#endif

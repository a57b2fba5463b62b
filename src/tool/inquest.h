/* What `urlast run` tells from flight records: crashes, hangs, leaks, and what fills memory. */
#ifndef TOOL_INQUEST_H
#define TOOL_INQUEST_H

#include "failure.h"

struct inquest_options {
    bool lists_leaks;
    bool expects_traps; /* SIGTRAP is urlast's own doing */
    double time_limit;  /* in seconds; 0 for none */
};

void inquest_start(struct inquest_options given);
/* Waits for the program that relay_start launched, and returns its status as from waitpid. One that
 * was ended for its time limit has exited with EXIT_TIMED_OUT. */
int inquest_wait(void);
bool inquest_has_timed_out(void);
/* Follows a failure for lack of memory or resources with the sites that hold the most. */
void inquest_show_holders(const struct failure *failure);

#endif

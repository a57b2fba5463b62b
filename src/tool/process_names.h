/* Names for a run's processes that come out the same when the run is repeated, as pids do not. A
 * process gets its names when it first reports a refusable call. */
#ifndef TOOL_PROCESS_NAMES_H
#define TOOL_PROCESS_NAMES_H

#include "failure.h"

struct named_process {
    uint64_t process;
    pid_t pid;
    unsigned long long start;
    uint64_t command; /* a hash of its command line */
    /* Such as "solver.3fa2#1": the program, part of that hash, and its place by age among the
     * processes with that command. Those that run side by side keep these names whichever of them
     * reports first. */
    char *name;
    /* Such as "#3", which is its place in the order of naming. It serves where arguments change
     * from run to run. */
    char *number;
};

/* Lasts until process_names_forget. */
const struct named_process *process_names_find(const struct failure *report);
bool process_names_match(const struct named_process *process, const char *typed);
size_t process_names_count(void);
void process_names_forget(void);

#endif

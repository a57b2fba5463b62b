/* The tool's own copy of a flight record, which no process can change, and the sites in it. */
#ifndef TOOL_SNAPSHOT_H
#define TOOL_SNAPSHOT_H

#include "judge/view.h"
#include "stack.h"

struct snapshot {
    struct view view;
    pid_t pid;
    char *bytes, *earlier;
};

/* A process that still runs is read twice, a moment apart. Returns false if the file holds no
 * record; the snapshot must be freed all the same. */
bool snapshot_take(struct snapshot *snapshot, int file, pid_t pid, bool is_running);
/* Reads only the header. */
struct flight_header snapshot_header(int file);
void snapshot_free(struct snapshot *snapshot);

/* Finds the program's own site among return addresses, innermost first. */
void snapshot_read_stack(struct snapshot *snapshot, const uint64_t *frames, size_t count,
                         struct stack *stack);
/* The same as text, which the caller frees. */
char *snapshot_name_site(struct snapshot *snapshot, const uint64_t *frames, size_t count);

#endif

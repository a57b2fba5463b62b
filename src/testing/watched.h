/* Switching capture on for a test, and knowing where that did not work. */
#ifndef TESTING_WATCHED_H
#define TESTING_WATCHED_H

#include <stdbool.h>

/* Switches on the hook of every adapter that has one. Only the first call does anything. */
void watched_start(void);

struct unwatched {
    const char *backend, *reason;
};

/* Returns true, and fills in `found`, if a backend's library is in the process and its hook is not
 * on. The strings last as long as the process. */
bool watched_find_gap(struct unwatched *found);

#endif

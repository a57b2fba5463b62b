/* Which threads a query may speak for. A thread that queries the bridge is the program's and reads
 * its own failures. Any other may be the runtime's worker, whose failures no one else would see. */
#ifndef ADAPTERS_UR_WORKERS_H
#define ADAPTERS_UR_WORKERS_H

#include <stdbool.h>
#include <stdint.h>

/* Says that this thread reads its own failures, and returns its id. */
int64_t workers_exclude_this_thread(void);
/* Says that this thread is ending, so that a later one with the same id may be a worker. */
void workers_note_thread_exit(void);
/* Says whether the failure at that position in the journal came from a worker. */
bool workers_include(int64_t thread_id, uint64_t position);

#endif

/* Choosing what a query shows: the native backend's failure on this thread or on a worker, or the
 * runtime's own text. */
#ifndef ADAPTERS_UR_CAUSE_H
#define ADAPTERS_UR_CAUSE_H

#include <urlast/urlast.h>

/* An observer of every adapter's records. */
void cause_note_failure(const ur_record_t *record);
/* For bridge_refresh. */
void cause_look(unsigned source);

#endif

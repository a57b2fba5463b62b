/* Matching a failed check with the record that the backend's hook made of the same failure. */
#ifndef LOADER_HOOKED_RECORD_H
#define LOADER_HOOKED_RECORD_H

#include "base/base.h"

#include <urlast/adapter.h>

/* `failure` is what a check macro saw of `expression`, and `since` is the journal's end from before
 * that was evaluated. If a hook has recorded the failure already, makes that the thread's last
 * result, without logging it again, and returns true. */
bool hooked_record_take(unsigned slot, const ur_failure_t *failure, const char *expression,
                        uint64_t since);

#endif

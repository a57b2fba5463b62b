/* From a failed call to its record. None of these changes errno. */
#ifndef ADAPTERS_EXPLAIN_EXPLAIN_H
#define ADAPTERS_EXPLAIN_EXPLAIN_H

#include "explain/why.h"

/* Searches for the cause, records the failure and returns the unified result. A code that is no
 * failure records nothing. */
ur_result_t explain_failure(const struct explainer *explainer, const struct call *call);
/* The body of an adapter's `check_failed`. */
ur_result_t explain_checked(const struct explainer *explainer, const ur_failure_t *failure,
                            const void *object);
/* For the failure of a call that the adapter made itself, to start the backend. The explanation
 * goes to urGetLoaderError, and nothing is recorded. */
ur_result_t explain_own_call(const struct explainer *explainer, const char *name, int64_t code);

#endif

/* From a failed call to its record. None of these changes errno. */
#ifndef ADAPTERS_EXPLAIN_EXPLAIN_H
#define ADAPTERS_EXPLAIN_EXPLAIN_H

#include "explain/findings.h"

/* Searches for the cause, records the failure and returns the unified result. A code that is no
 * failure records nothing. */
ur_result_t explain_failure(const struct explainer *explainer, const struct call *call);
/* Records a failure whose cause needs no search. `cause` may be NULL. */
void explain_known_cause(const struct call *call, ur_platform_handle_t platform, const char *cause);
/* Appends "CALL: NAME (CODE): MESSAGE", and records nothing. */
void explain_into(const struct explainer *explainer, const struct call *call, struct text *text);
/* The body of an adapter's `check_failed`. */
ur_result_t explain_checked(const struct explainer *explainer, const ur_failure_t *failure,
                            const void *object);
/* For the failure of a call that the adapter made itself, to start the backend. The explanation
 * goes to urGetLoaderError, and nothing is recorded. */
ur_result_t explain_own_call(const struct explainer *explainer, const char *name, int64_t code);

#endif

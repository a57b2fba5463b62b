/* Why one particular call gives a code. */
#ifndef TOOL_CALL_CAUSES_H
#define TOOL_CALL_CAUSES_H

#include "base/span.h"

/* True if `call` is a core OpenCL function, and the specification does not list the core code for
 * it. Drivers do return such codes. */
bool call_causes_is_unlisted(const ur_code_t *code, const char *call);
/* Gives the code's description if `call` is NULL, the code is unlisted, or the causes are the same
 * for every call. For a call of which nothing is known, gives what the code means and none of the
 * other calls' causes. */
struct span call_causes(const ur_code_set_t *set, const ur_code_t *code, const char *call);

#endif

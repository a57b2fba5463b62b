/* Why one particular call gives a code. */
#ifndef TOOL_CALL_CAUSES_H
#define TOOL_CALL_CAUSES_H

#include "base/span.h"

/* Gives the code's description if `call` is NULL or the causes are the same for every call. For a
 * call of which nothing is known, gives what the code means and none of the other calls' causes. */
struct span call_causes(const ur_code_t *code, const char *call);

#endif

/* A tracer in the loader's tracing layer. It also sees calls made through the loader's dispatch
 * tables, as a statically linked loader makes them, which pass no exported function. */
#ifndef ADAPTERS_LEVEL_ZERO_TRACER_H
#define ADAPTERS_LEVEL_ZERO_TRACER_H

#include "explain/findings.h"

/* The loader reads this once, when it is first initialized. */
#define TRACING_VARIABLE "ZE_ENABLE_TRACING_LAYER"

bool tracer_is_requested(void);
/* From now on tracer_start has an effect, and failures go to the explainer. */
void tracer_prepare(const struct explainer *given, const struct function *const *table);
/* Starts the tracer, once. The loader must be initialized. */
void tracer_start(void);
/* Notes that the program has taken one of the loader's tables, whose calls only a tracer sees. */
void tracer_need(void);
/* Says whether the tracer has just recorded this thread's failure of `name`. */
bool tracer_saw(const char *name);

#endif

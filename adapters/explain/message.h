#ifndef ADAPTERS_EXPLAIN_MESSAGE_H
#define ADAPTERS_EXPLAIN_MESSAGE_H

#include "explain/findings.h"

/* Puts what the search found into `why->message`. */
void message_compose(struct why *why);

#endif

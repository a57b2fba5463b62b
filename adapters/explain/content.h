/* What the bytes that a program gives as a module or binary look like. */
#ifndef ADAPTERS_EXPLAIN_CONTENT_H
#define ADAPTERS_EXPLAIN_CONTENT_H

#include "explain/findings.h"

/* A phrase such as "120 bytes, which look like plain text". `data` may be wild. */
const char *as_content(struct why *why, const void *data, size_t length);

#endif

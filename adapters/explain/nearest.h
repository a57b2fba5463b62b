/* What to say when the program asks for a name that a module lacks. */
#ifndef ADAPTERS_EXPLAIN_NEAREST_H
#define ADAPTERS_EXPLAIN_NEAREST_H

#include "base/span.h"
#include "base/text.h"

/* A list of names is one string, with semicolons or spaces between them. */
bool list_has_name(const char *list, const char *name, size_t length);
/* Its `start` is NULL if no name is near. */
struct span nearest_name(const char *list, const char *wanted);
/* Appends "; it has 'a', 'b'; the nearest is 'a'". `things` is a plural, such as "kernels". */
void tell_names(struct text *text, const char *list, const char *wanted, const char *things);

#endif

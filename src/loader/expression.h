/* What the text of a checked expression says about where its value came from. */
#ifndef LOADER_EXPRESSION_H
#define LOADER_EXPRESSION_H

#include "base/base.h"

enum { CALL_SIZE = 128 };

/* The first function that the expression calls by name, as in "fd = open(path, 0)", or "". */
void expression_find_call(const char *expression, char call[CALL_SIZE]);
/* Whether it may call a function that it does not name, as "(*launch)(0)" and "table[1](0)" do. */
bool expression_calls_pointer(const char *expression);

#endif

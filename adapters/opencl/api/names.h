/* What OpenCL's numbers are called. */
#ifndef ADAPTERS_OPENCL_API_NAMES_H
#define ADAPTERS_OPENCL_API_NAMES_H

#include "base/text.h"
#include "parameters.h"

struct named {
    uint64_t value;
    const char *name;
};

/* These two return NULL for an unknown value. */
const char *name_of_constant(uint64_t value);
const char *name_of_code(int64_t code);

const char *name_of_kind(enum kind kind);
/* The code that rejects a handle of that kind. */
cl_int code_of_kind(enum kind kind);

uint64_t known_flags(enum flag_set set);
void tell_flags(struct text *text, enum flag_set set, uint64_t flags);

#endif

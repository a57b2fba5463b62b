/* What a call leaves behind when fault injection fails it, besides the code. */
#ifndef ADAPTERS_OPENCL_REFUSAL_H
#define ADAPTERS_OPENCL_REFUSAL_H

#include "api/parameters.h"

void refused_list(const struct call *call, cl_uint *count);
void refused_binaries(const struct call *call, cl_uint count, cl_int *statuses);
void refused_build(const struct call *call, cl_program program, program_callback notify,
                   void *user_data);

#endif

/* Follows which parts of each memory object are mapped. */
#ifndef ADAPTERS_OPENCL_STATE_MAPPINGS_H
#define ADAPTERS_OPENCL_STATE_MAPPINGS_H

#include "tracked.h"

void track_map(cl_mem handle, const void *pointer, struct mapping added);
void track_unmap(cl_mem handle, const void *pointer);

#endif

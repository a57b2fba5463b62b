#ifndef ADAPTERS_CUDA_VENDOR_H
#define ADAPTERS_CUDA_VENDOR_H

#include "gpu/vendor.h"

/* Looks up what vendor.place calls. The driver may have been closed and opened again. */
void vendor_find_driver(void);

#endif

/* OpenCL's error codes. It needs no OpenCL header, so other adapters can share it. */
#ifndef ADAPTERS_OPENCL_CODES_H
#define ADAPTERS_OPENCL_CODES_H

#include <urlast/urlast.h>

enum { OPENCL_CODE_COUNT = 101 };

extern const ur_code_t opencl_codes[OPENCL_CODE_COUNT];

#endif

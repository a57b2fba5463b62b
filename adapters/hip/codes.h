/* HIP's three APIs, whose numbers overlap. */
#ifndef ADAPTERS_HIP_CODES_H
#define ADAPTERS_HIP_CODES_H

#include <urlast/urlast.h>

enum { SET_RUNTIME, SET_HIPRTC, SET_COMGR, SET_COUNT };

extern const ur_code_set_t hip_code_sets[SET_COUNT];

#endif

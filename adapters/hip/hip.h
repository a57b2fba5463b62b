/* What the parts of the hip adapter share. */
#ifndef ADAPTERS_HIP_HIP_H
#define ADAPTERS_HIP_HIP_H

#include "common/backend.h"
#include "elf/library.h"

enum { SET_RUNTIME, SET_HIPRTC, SET_COMGR, SET_COUNT };

/* tables.c */
extern const ur_code_set_t hip_code_sets[SET_COUNT];
extern const struct call_shape hip_shapes[];

/* comgr.c */
void comgr_explain(struct report *report);

#endif

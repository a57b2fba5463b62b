/* The log of a failed Comgr action, which is an item of its result set. */
#ifndef ADAPTERS_HIP_COMGR_H
#define ADAPTERS_HIP_COMGR_H

#include "explain/findings.h"

/* Each of Comgr's handles is a structure of one 64-bit word. */
typedef struct {
    uint64_t handle;
} comgr_handle;

/* `info` is NULL where it is not known. */
void explain_action(struct why *why, const comgr_handle *info, comgr_handle results);

#endif

/* What the parts of the cuda adapter share. */
#ifndef ADAPTERS_CUDA_CUDA_H
#define ADAPTERS_CUDA_CUDA_H

#include "common/backend.h"
#include "common/library.h"

enum { SET_DRIVER, SET_RUNTIME, SET_NVRTC, SET_NVJITLINK, SET_COUNT };

/* tables.c */
extern const ur_code_set_t cuda_code_sets[SET_COUNT];
extern const struct call_shape cuda_shapes[];

/* adapter.c */
extern struct library cuda_driver;

/* driver_log.c */
/* Registers the log callback once, if the driver is in the process and has one. Returns whether
 * it is registered. */
bool driver_log_listen(void);
/* Says whether a call is one with which runtimes look for optional parts of the driver. */
bool driver_is_lookup(const char *name);
/* Adds what the driver's log says of the failure. */
void driver_log_explain(struct report *report);

#endif

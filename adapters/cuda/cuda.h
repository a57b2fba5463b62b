/* What the parts of the cuda adapter share. */
#ifndef ADAPTERS_CUDA_CUDA_H
#define ADAPTERS_CUDA_CUDA_H

#include "common/backend.h"
#include "elf/library.h"

enum { SET_DRIVER, SET_RUNTIME, SET_NVRTC, SET_NVJITLINK, SET_COUNT };

/* tables.c */
extern const ur_code_set_t cuda_code_sets[SET_COUNT];
extern const struct call_shape cuda_shapes[];

#define CUDA_DRIVER "libcuda.so.1"

/* static_runtime.c */
/* For a dlopen of one of CUDA's libraries from outside them. */
void static_runtime_notice(const char *file, const void *caller);
/* From now on the failures of a static runtime show in its calls to the driver. */
void static_runtime_driver_reached(void);
/* Whether this is a failure that a static runtime expects and handles. */
bool static_runtime_handles(const char *call, int code, const void *caller);

/* driver_log.c */
/* Registers the log callback with the driver in the process, if it has one. */
void driver_log_listen(void);
/* Adds what the driver's log says of the failure. */
void driver_log_explain(struct report *report);

#endif

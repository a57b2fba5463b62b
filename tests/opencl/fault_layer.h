/* A layer for beneath urlast's, which makes a real driver fail calls that it would take. */
#ifndef TESTS_OPENCL_FAULT_LAYER_H
#define TESTS_OPENCL_FAULT_LAYER_H

#include <urlast/types.h>

/* Fails the next call of that function. */
URLAST_API void fault_arm(const char *call, int code);
/* Fails every call of that function, until another is armed. */
URLAST_API void fault_hold(const char *call, int code);
/* How many calls have reached this layer. */
URLAST_API size_t fault_calls_seen(void);

#endif

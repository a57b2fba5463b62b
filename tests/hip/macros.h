#ifndef TESTS_HIP_MACROS_H
#define TESTS_HIP_MACROS_H

#include <hip/hiprtc.h>

#ifdef __cplusplus
extern "C"
#endif
    hiprtcResult
    compile_from_cpp(hiprtcProgram program, const char *option);

#endif

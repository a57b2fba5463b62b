/* CUDA's APIs and libraries, whose numbers overlap. */
#ifndef ADAPTERS_CUDA_CODES_H
#define ADAPTERS_CUDA_CODES_H

#include <urlast/urlast.h>

#define CUDA_DRIVER "libcuda.so.1"

enum {
    SET_DRIVER,
    SET_RUNTIME,
    SET_NVRTC,
    SET_NVJITLINK,
    SET_CUBLAS,
    SET_CUDNN,
    SET_NCCL,
    SET_COUNT
};

extern const ur_code_set_t cuda_code_sets[SET_COUNT];

#endif

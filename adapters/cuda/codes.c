/* The codes of CUDA 13.2. */
#include "cuda/codes.h"

#include "cuda/calls.h"

#define BOTH(value, driver, runtime, ...) \
    DRIVER(value, driver, __VA_ARGS__) RUNTIME(value, runtime, __VA_ARGS__)

static const ur_code_t driver_codes[] = {
#define DRIVER(value, name, result, text) {value, #name, UR_RESULT_##result, text},
#define RUNTIME(...)
#include "cuda/codes.def"
#undef DRIVER
#undef RUNTIME
};

static const ur_code_t runtime_codes[] = {
#define DRIVER(...)
#define RUNTIME(value, name, result, text) {value, #name, UR_RESULT_##result, text},
#include "cuda/codes.def"
#undef DRIVER
#undef RUNTIME
};

static const ur_code_t nvrtc_codes[] = {
#define CODE(value, name, result, text) {value, "NVRTC_" #name, UR_RESULT_##result, text},
#include "cuda/nvrtc_codes.def"
#undef CODE
};

static const ur_code_t nvjitlink_codes[] = {
#define CODE(value, name, result, text) {value, "NVJITLINK_" #name, UR_RESULT_##result, text},
#include "cuda/nvjitlink_codes.def"
#undef CODE
};

static const ur_code_t cublas_codes[] = {
#define CODE(value, name, result, text) {value, "CUBLAS_STATUS_" #name, UR_RESULT_##result, text},
#include "cuda/cublas_codes.def"
#undef CODE
};

static const ur_code_t cudnn_codes[] = {
#define CODE(value, name, result, text) {value, "CUDNN_STATUS_" #name, UR_RESULT_##result, text},
#include "cuda/cudnn_codes.def"
#undef CODE
};

static const ur_code_t nccl_codes[] = {
#define CODE(value, name, result, text) {value, "nccl" #name, UR_RESULT_##result, text},
#include "cuda/nccl_codes.def"
#undef CODE
};

/* A rule that names no code injects "out of memory", or a general error where a set has none. */
const ur_code_set_t cuda_code_sets[SET_COUNT] = {
    [SET_DRIVER] = {"driver", "cu", driver_codes, COUNT(driver_codes), cuda_driver_refusable, 2},
    [SET_RUNTIME] = {"runtime", "cuda", runtime_codes, COUNT(runtime_codes), cuda_runtime_refusable,
                     2},
    [SET_NVRTC] = {"nvrtc", "nvrtc", nvrtc_codes, COUNT(nvrtc_codes), cuda_nvrtc_refusable, 1},
    [SET_NVJITLINK] = {"nvjitlink", "nvJitLink", nvjitlink_codes, COUNT(nvjitlink_codes),
                       cuda_nvjitlink_refusable, 6},
    [SET_CUBLAS] = {"cublas", "cublas", cublas_codes, COUNT(cublas_codes), cuda_cublas_refusable,
                    3},
    [SET_CUDNN] = {"cudnn", "cudnn", cudnn_codes, COUNT(cudnn_codes), cuda_cudnn_refusable, 4004},
    [SET_NCCL] = {"nccl", "nccl", nccl_codes, COUNT(nccl_codes), cuda_nccl_refusable, 1},
};

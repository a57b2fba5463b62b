/* The codes of CUDA 13.2, and the calls whose arguments are shown and that can be refused. */
#include "common/gpu_calls.h"
#include "cuda/cuda.h"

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

#define DRIVER_CALLS(X) \
    X(cuInit, "flags:u") \
    X(cuDeviceGet, "_ ordinal:i") \
    X(cuCtxCreate, ":h") \
    X(cuCtxSynchronize, "") \
    X(cuDevicePrimaryCtxRetain, ":h device:i") \
    X(cuMemAlloc, ":o size:z") \
    X(cuMemAllocAsync, ":o size:z") \
    X(cuMemAllocHost, ":o size:z") \
    X(cuMemAllocManaged, ":o size:z flags:u") \
    X(cuMemAllocPitch, ":o _ width:z height:z") \
    X(cuMemHostAlloc, ":o size:z flags:u") \
    X(cuMemFree, "pointer:p") \
    X(cuMemcpy, COPY) \
    X(cuMemcpyAsync, COPY) \
    X(cuMemcpyDtoD, COPY) \
    X(cuMemcpyDtoH, COPY) \
    X(cuMemcpyDtoHAsync, COPY) \
    X(cuMemcpyHtoD, COPY) \
    X(cuMemcpyHtoDAsync, COPY) \
    X(cuModuleLoad, ":h file:s") \
    X(cuModuleLoadData, ":h") \
    X(cuModuleLoadDataEx, ":h") \
    X(cuModuleGetFunction, ":h _ name:s") \
    X(cuModuleGetGlobal, "_ _ _ name:s") \
    X(cuLaunchKernel, DRIVER_LAUNCH) \
    X(cuLaunchCooperativeKernel, DRIVER_LAUNCH) \
    X(cuStreamCreate, ":h flags:u") \
    X(cuStreamSynchronize, "") \
    X(cuEventCreate, ":h flags:u") \
    X(cuEventSynchronize, "")

#define RUNTIME_CALLS(X) \
    GPU_RUNTIME_CALLS(X, cuda) \
    X(cudaMallocHost, ":o size:z") \
    X(cudaHostAlloc, ":o size:z flags:u")

#define NVRTC_CALLS(X) COMPILER_CALLS(X, nvrtc)

#define NVJITLINK_CALLS(X) \
    X(nvJitLinkCreate, ":h") \
    X(nvJitLinkAddData, ":l type:i _ size:z name:s") \
    X(nvJitLinkAddFile, ":l type:i file:s") \
    X(nvJitLinkComplete, ":l")

const struct call_shape cuda_shapes[] = {DRIVER_CALLS(CALL_SHAPE) RUNTIME_CALLS(
    CALL_SHAPE) NVRTC_CALLS(CALL_SHAPE) NVJITLINK_CALLS(CALL_SHAPE){NULL, NULL}};

/* A rule that names no code injects "out of memory", or nvJitLink's "internal error". */
const ur_code_set_t cuda_code_sets[SET_COUNT] = {
    [SET_DRIVER] = {"driver", "cu", driver_codes, COUNT(driver_codes), REFUSABLE(DRIVER_CALLS), 2},
    [SET_RUNTIME] = {"runtime", "cuda", runtime_codes, COUNT(runtime_codes),
                     REFUSABLE(RUNTIME_CALLS), 2},
    [SET_NVRTC] = {"nvrtc", "nvrtc", nvrtc_codes, COUNT(nvrtc_codes), REFUSABLE(NVRTC_CALLS), 1},
    [SET_NVJITLINK] = {"nvjitlink", "nvJitLink", nvjitlink_codes, COUNT(nvjitlink_codes),
                       REFUSABLE(NVJITLINK_CALLS), 6},
};

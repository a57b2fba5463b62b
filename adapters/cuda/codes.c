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

/* A rule that names no code injects "out of memory", or nvJitLink's "internal error". */
const ur_code_set_t cuda_code_sets[SET_COUNT] = {
    [SET_DRIVER] = {"driver", "cu", driver_codes, COUNT(driver_codes), cuda_driver_refusable, 2},
    [SET_RUNTIME] = {"runtime", "cuda", runtime_codes, COUNT(runtime_codes), cuda_runtime_refusable,
                     2},
    [SET_NVRTC] = {"nvrtc", "nvrtc", nvrtc_codes, COUNT(nvrtc_codes), cuda_nvrtc_refusable, 1},
    [SET_NVJITLINK] = {"nvjitlink", "nvJitLink", nvjitlink_codes, COUNT(nvjitlink_codes),
                       cuda_nvjitlink_refusable, 6},
};

#include "hip/codes.h"

#include "hip/calls.h"

static const ur_code_t runtime_codes[] = {
#define CODE(value, name, result, text) {value, #name, UR_RESULT_##result, text},
#include "hip/runtime_codes.def"
#undef CODE
};

static const ur_code_t hiprtc_codes[] = {
#define CODE(value, name, result, text) {value, "HIPRTC_" #name, UR_RESULT_##result, text},
#include "hip/hiprtc_codes.def"
#undef CODE
};

static const ur_code_t comgr_codes[] = {
    {0, "AMD_COMGR_STATUS_SUCCESS", UR_RESULT_SUCCESS, "the call succeeded"},
    {1, "AMD_COMGR_STATUS_ERROR", UR_RESULT_ERROR_ADAPTER_SPECIFIC,
     "the operation failed; after an action, its log says why"},
    {2, "AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT", UR_RESULT_ERROR_INVALID_ARGUMENT,
     "an argument is not valid; usually a bad handle, an unknown ISA name, or an action with no "
     "language or ISA set"},
    {3, "AMD_COMGR_STATUS_ERROR_OUT_OF_RESOURCES", UR_RESULT_ERROR_OUT_OF_RESOURCES,
     "memory or another resource ran out"},
};

/* A rule that names no code injects "out of memory". */
const ur_code_set_t hip_code_sets[SET_COUNT] = {
    [SET_RUNTIME] = {"runtime", "hip", runtime_codes, COUNT(runtime_codes), hip_runtime_refusable,
                     2},
    [SET_HIPRTC] = {"hiprtc", "hiprtc", hiprtc_codes, COUNT(hiprtc_codes), hip_hiprtc_refusable, 1},
    [SET_COMGR] = {"comgr", "amd_comgr_", comgr_codes, COUNT(comgr_codes), hip_comgr_refusable, 3},
};

/* The codes of HIP, and the calls whose arguments are shown and that can be refused. */
#include "common/gpu_calls.h"
#include "hip/hip.h"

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

#define RUNTIME_CALLS(X) \
    GPU_RUNTIME_CALLS(X, hip) \
    X(hipInit, "flags:u") \
    X(hipHostMalloc, ":o size:z flags:u") \
    X(hipMemcpyDtoD, COPY) \
    X(hipMemcpyDtoH, COPY) \
    X(hipMemcpyHtoD, COPY) \
    X(hipModuleLoad, ":h file:s") \
    X(hipModuleLoadData, ":h") \
    X(hipModuleLoadDataEx, ":h") \
    X(hipModuleGetFunction, ":h _ name:s") \
    X(hipModuleGetGlobal, "_ _ _ name:s") \
    X(hipModuleLaunchKernel, DRIVER_LAUNCH)

#define HIPRTC_CALLS(X) COMPILER_CALLS(X, hiprtc)

#define COMGR_CALLS(X) \
    X(amd_comgr_create_data, "kind:i") \
    X(amd_comgr_create_data_set, "") \
    X(amd_comgr_create_action_info, "") \
    X(amd_comgr_set_data, "_ size:z") \
    X(amd_comgr_action_info_set_isa_name, "_ name:s") \
    X(amd_comgr_do_action, "action:i _ _ :l")

const struct call_shape hip_shapes[] = {RUNTIME_CALLS(CALL_SHAPE) HIPRTC_CALLS(CALL_SHAPE)
                                            COMGR_CALLS(CALL_SHAPE){NULL, NULL}};

/* A rule that names no code injects "out of memory". */
const ur_code_set_t hip_code_sets[SET_COUNT] = {
    [SET_RUNTIME] = {"runtime", "hip", runtime_codes, COUNT(runtime_codes),
                     REFUSABLE(RUNTIME_CALLS), 2},
    [SET_HIPRTC] = {"hiprtc", "hiprtc", hiprtc_codes, COUNT(hiprtc_codes), REFUSABLE(HIPRTC_CALLS),
                    1},
    [SET_COMGR] = {"comgr", "amd_comgr_", comgr_codes, COUNT(comgr_codes), REFUSABLE(COMGR_CALLS),
                   3},
};

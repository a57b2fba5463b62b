/* Check macros for CUDA. Each evaluates `call` once, records a failure in the `cuda` adapter with
 * its file and line, and yields the call's value. The four APIs give the same numbers different
 * meanings, so each has its own macro. See urlast-cuda(7). */
#ifndef URLAST_CUDA_H
#define URLAST_CUDA_H

#include <urlast/build_log.h>

/* For CUresult, cudaError_t, nvrtcResult and nvJitLinkResult. */
#define UR_CHECK_CU(call) URLAST_CHECK("cuda", "driver", call, #call, NULL)
#define UR_CHECK_CUDA(call) URLAST_CHECK("cuda", "runtime", call, #call, NULL)
#define UR_CHECK_NVRTC(call) URLAST_CHECK("cuda", "nvrtc", call, #call, NULL)
#define UR_CHECK_NVJITLINK(call) URLAST_CHECK("cuda", "nvjitlink", call, #call, NULL)

/* These attach the log of `program` or `linker`, which is evaluated only after a failure. */
#define UR_CHECK_NVRTC_BUILD(program, call) \
    URLAST_CHECK("cuda", "nvrtc", call, #call, \
                 URLAST_BUILD_LOG(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog))
#define UR_CHECK_NVJITLINK_BUILD(linker, call) \
    URLAST_CHECK("cuda", "nvjitlink", call, #call, \
                 URLAST_BUILD_LOG(linker, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog))

#endif

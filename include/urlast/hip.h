/* Check macros for HIP. Each evaluates `call` once, records a failure in the `hip` adapter with its
 * file and line, and yields the call's value. See urlast-hip(7). */
#ifndef URLAST_HIP_H
#define URLAST_HIP_H

#include <urlast/build_log.h>

/* For hipError_t, hiprtcResult and amd_comgr_status_t. */
#define UR_CHECK_HIP(call) URLAST_CHECK("hip", "runtime", call, #call, NULL)
#define UR_CHECK_HIPRTC(call) URLAST_CHECK("hip", "hiprtc", call, #call, NULL)
#define UR_CHECK_COMGR(call) URLAST_CHECK("hip", "comgr", call, #call, NULL)

/* These attach the log of `program`, or that in the action's data set `results`. The first
 * argument is evaluated only after a failure. */
#define UR_CHECK_HIPRTC_BUILD(program, call) \
    URLAST_CHECK("hip", "hiprtc", call, #call, \
                 URLAST_BUILD_LOG(program, hiprtcGetProgramLogSize, hiprtcGetProgramLog))
#define UR_CHECK_COMGR_BUILD(results, call) \
    URLAST_CHECK("hip", "comgr", call, #call, (const void *)(uintptr_t)(results).handle)

#endif

#include "hip/checks.h"

#include "explain/machine.h"
#include "hip/codes.h"
#include "hip/comgr.h"

enum { NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { HIPRTC_INVALID_INPUT = 3, HIPRTC_INVALID_PROGRAM = 4, HIPRTC_COMPILATION = 6 };

/* No runtime function is called here, since each may change what hipGetLastError returns. */
static void check_machine(struct why *why)
{
    /* With no GPU at all, HIP 5 says that device 0 is invalid. */
    if (why->code != NO_DEVICE && why->code != INVALID_DEVICE)
        return;
    remark_on_device_node(why, "/dev/kfd");
    remark_on_variable(why, "HIP_VISIBLE_DEVICES");
    remark_on_variable(why, "ROCR_VISIBLE_DEVICES");
    remark_on_variable(why, "CUDA_VISIBLE_DEVICES");
}

void explain_compile(struct why *why, gpu_handle program)
{
    if (why->code == HIPRTC_INVALID_INPUT || why->code == HIPRTC_INVALID_PROGRAM)
        return;
    gpu_attach_log(why, program, "hiprtcGetProgramLogSize", "hiprtcGetProgramLog");
    if (why->code == HIPRTC_COMPILATION && !why->log.length)
        why_remark(why, "its log is empty, as happens with neither a GPU nor --offload-arch");
}

static void search(struct why *why)
{
    const void *checked = why->call->checked_object;

    why->platform = gpu_platform("HIP");
    why_check_function(why);
    if (why->call->code_set == &hip_code_sets[SET_RUNTIME])
        check_machine(why);
    else if (checked && why->call->code_set == &hip_code_sets[SET_HIPRTC])
        explain_compile(why, NULL);
    else if (checked)
        explain_action(why, NULL, (comgr_handle){(uintptr_t)checked});
}

const struct explainer hip_explainer = {.search = search, .tells_meaning = true};

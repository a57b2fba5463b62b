#include "hip/setup.h"

#include "explain/machine.h"

enum { NO_DEVICE = 100, INVALID_DEVICE = 101 };

/* No runtime function is called here, since each may change what hipGetLastError returns. */
void explain_setup(struct why *why)
{
    /* With no GPU at all, HIP 5 says that device 0 is invalid. */
    if (why->code != NO_DEVICE && why->code != INVALID_DEVICE)
        return;
    remark_on_device_node(why, "/dev/kfd");
    remark_on_variable(why, "HIP_VISIBLE_DEVICES");
    remark_on_variable(why, "ROCR_VISIBLE_DEVICES");
    remark_on_variable(why, "CUDA_VISIBLE_DEVICES");
}

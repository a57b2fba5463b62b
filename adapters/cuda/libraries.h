/* cuBLAS, cuDNN and NCCL. Their codes say little, so a failure is told with the failure of the
 * driver or the runtime beneath it, and with the library's own last message. */
#ifndef ADAPTERS_CUDA_LIBRARIES_H
#define ADAPTERS_CUDA_LIBRARIES_H

#include "explain/findings.h"
#include "hook/hook.h"

/* Sees the plan for any function of the backend. */
void libraries_plan(const struct hook_slot *slot, struct hook_plan *plan);
/* Returns whether it has dealt with a failure. It records those of the three libraries. One that
 * happens inside a library's call is only kept, in case that call fails. */
bool libraries_take(const struct call *call);
/* After ncclCommGetAsyncError, which succeeds and stores the failure. */
void libraries_note_async_result(const struct call *call, int result);

#endif

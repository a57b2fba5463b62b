/* Causes in how NVIDIA's driver is installed: its library, its kernel module and its device nodes.
 */
#ifndef ADAPTERS_CUDA_INSTALLATION_H
#define ADAPTERS_CUDA_INSTALLATION_H

#include "explain/findings.h"

/* For a failure of the driver or the runtime. */
void check_installation(struct why *why);
/* How many GPUs the kernel module offers this process, or -1 if that is not known. */
int installation_count_gpus(void);
/* Remarks on a missing or forbidden device node. */
void remark_on_nvidia_nodes(struct why *why);

#endif

/* Getting the ICD loader to load the layer, in this process and in those it starts. */
#ifndef ADAPTERS_OPENCL_ENABLE_H
#define ADAPTERS_OPENCL_ENABLE_H

#include <urlast/adapter.h>

ur_result_t enable_capture(void);
ur_result_t prepare_launch(void);

#endif

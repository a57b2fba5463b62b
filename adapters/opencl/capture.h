/* Getting the ICD loader to load the layer, in this process and in those it starts. */
#ifndef ADAPTERS_OPENCL_CAPTURE_H
#define ADAPTERS_OPENCL_CAPTURE_H

#include <urlast/adapter.h>

ur_result_t capture_enable(void);
ur_result_t capture_prepare_launch(void);

#endif

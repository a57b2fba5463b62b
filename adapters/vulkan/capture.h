/* The way in: the symbol hook on the loader, and on the addresses that the loader hands out. A
 * layer would not do, since the loader refuses layers, drivers and extensions before any layer
 * runs. */
#ifndef ADAPTERS_VULKAN_CAPTURE_H
#define ADAPTERS_VULKAN_CAPTURE_H

#include <urlast/adapter.h>

ur_result_t capture_enable(void);
ur_result_t capture_prepare_launch(void);

#endif

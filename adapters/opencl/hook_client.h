/* OpenCL through the symbol hook. It serves where the layer is not loaded: under a loader that has
 * no layers, such as NVIDIA's, with no platform, and when capture begins after OpenCL has started.
 * It also follows the extension functions that have no wrapper. */
#ifndef ADAPTERS_OPENCL_HOOK_CLIENT_H
#define ADAPTERS_OPENCL_HOOK_CLIENT_H

#include "hook/hook.h"

extern const struct hook_client opencl_client;

bool is_any_driver_loaded(void);
void hook_client_note_route_started(void);
/* Returns an address whose failures are recorded, for a function that has no wrapper. */
void *hook_client_follow(const char *name, void *function);

#endif

#ifndef ADAPTERS_HIP_VENDOR_H
#define ADAPTERS_HIP_VENDOR_H

#include "gpu/vendor.h"

/* For a call that may have changed the current device. It must have succeeded, so that one more
 * success leaves the last error as it is. */
void vendor_follow_device(const struct call *call);

#endif

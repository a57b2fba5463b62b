/* Whether a driver can be asked questions. Drivers start when they are first asked for devices.
 * Until that call returns, PoCL gives other threads no device, or one that crashes when queried. */
#ifndef ADAPTERS_OPENCL_STATE_STARTUP_H
#define ADAPTERS_OPENCL_STATE_STARTUP_H

#include "opencl/api/driver.h"

/* These go around each call that asks for devices. `platform` is NULL if it is not known. */
void startup_begin_listing(void);
void startup_end_listing(cl_platform_id platform);

/* Whether the platform's driver has surely started. */
bool startup_is_over(cl_platform_id platform);
/* Whether another thread may be starting it now. */
bool startup_may_be_running(cl_platform_id platform);
/* Whether this process was forked from one in which a driver had started. It lacks the driver's
 * threads, and any lock that they held stays taken. */
bool startup_was_in_parent(void);

#endif

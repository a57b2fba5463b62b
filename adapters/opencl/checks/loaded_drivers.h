/* Which libraries the process's platforms come from. */
#ifndef ADAPTERS_OPENCL_CHECKS_LOADED_DRIVERS_H
#define ADAPTERS_OPENCL_CHECKS_LOADED_DRIVERS_H

#include "opencl/api/driver.h"

struct loaded_drivers {
    cl_uint count;
    const void *code[MAX_PLATFORMS]; /* a function of each platform's driver */
    uint64_t traced;                 /* a bit for each platform whose library was asked about */
    bool is_learning;
};

/* Returns the number of platforms. */
cl_uint loaded_drivers_find(struct loaded_drivers *drivers);
/* Whether the library may be the driver of a platform. A driver can pass its work on to another
 * library, so a loaded one is ruled out only if every platform was traced to some other. Ask about
 * all of them first with `is_learning` set, when the answer is always true. */
bool loaded_drivers_include(struct loaded_drivers *drivers, const char *library);

#endif

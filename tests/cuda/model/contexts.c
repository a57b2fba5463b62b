#include "cuda/model/model.h"

#include <stdlib.h>

enum { MOST_THINGS = 256, CONTEXT_DESTROYED = 709 };

struct thing things[MOST_THINGS];
size_t thing_count;
_Thread_local handle current;
static struct thing primary;
static int primary_users;

handle make(enum sort sort)
{
    if (thing_count == MOST_THINGS)
        abort();
    things[thing_count] = (struct thing){.sort = sort, .context = current};
    return &things[thing_count++];
}

bool is(handle thing, enum sort sort)
{
    return thing >= things && thing < things + thing_count && thing->sort == sort;
}

int context_status(void)
{
    if (!current)
        return BAD_CONTEXT;
    return current->sort == GONE ? CONTEXT_DESTROYED : current->fault;
}

static void destroy(handle context)
{
    *context = (struct thing){.sort = GONE};
    for (size_t i = 0; i < thing_count; i++)
        if (things[i].context == context && things[i].sort != CONTEXT)
            things[i].sort = GONE;
}

int cuInit(unsigned flags)
{
    return flags ? BAD_VALUE : 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    static const int values[128] = {[1] = 1024,
                                    1024,
                                    1024,
                                    64,
                                    INT32_MAX,
                                    65535,
                                    65535,
                                    USUAL_SHARED,
                                    [10] = 32,
                                    [12] = REGISTERS,
                                    [16] = PROCESSORS,
                                    [75] = 8,
                                    6,
                                    [95] = 1,
                                    [97] = MOST_SHARED};

    if (device != 0 || attribute < 1 || attribute >= 128)
        return BAD_VALUE;
    *value = values[attribute];
    return 0;
}

int cuDevicePrimaryCtxRetain(handle *context, int device)
{
    (void)device;
    primary_users++;
    primary.sort = CONTEXT;
    *context = &primary;
    return 0;
}

int cuDevicePrimaryCtxRelease_v2(int device)
{
    (void)device;
    if (!primary_users)
        return BAD_CONTEXT;
    if (--primary_users == 0)
        destroy(&primary);
    return 0;
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active)
{
    (void)device;
    *flags = 0;
    *active = primary_users > 0;
    return 0;
}

int cuCtxCreate_v2(handle *context, unsigned flags, int device)
{
    (void)flags, (void)device;
    *context = current = make(CONTEXT);
    return 0;
}

int cuCtxDestroy_v2(handle context)
{
    if (!is(context, CONTEXT))
        return BAD_CONTEXT;
    destroy(context);
    if (current == context)
        current = NULL;
    return 0;
}

int cuCtxSetCurrent(handle context)
{
    current = context;
    return 0;
}

int cuCtxGetCurrent(handle *context)
{
    *context = current;
    return 0;
}

int cuCtxGetDevice(int *device)
{
    if (!current || current->sort == GONE)
        return context_status();
    *device = 0;
    return 0;
}

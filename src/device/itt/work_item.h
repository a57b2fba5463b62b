/* What the ITT modules share: the switch, and where the running work-item is. */
#ifndef DEVICE_ITT_WORK_ITEM_H
#define DEVICE_ITT_WORK_ITEM_H

#include <urlast/device/itt.h>

#if !defined(URLAST_FROM_SOURCE)
#include "spirv.h"
#define URLAST_ITT_IS_ON __spirv_SpecConstant((int)UR_ITT_SPEC_CONSTANT, (char)0)
#elif defined(UR_ITT_ENABLED)
#define URLAST_ITT_IS_ON (UR_ITT_ENABLED)
#elif defined(URLAST_ITT_COLLECT)
#define URLAST_ITT_IS_ON 1
#else
#define URLAST_ITT_IS_ON 0
#endif

#define URLAST_ITT_THIS_GROUP \
    { \
        get_group_id(0), get_group_id(1), get_group_id(2) \
    }

/* OpenCL C 1.2 has no get_global_linear_id. */
static URLAST_INLINE size_t urlast_itt_this_item(void)
{
    size_t x = get_global_id(0) - get_global_offset(0);
    size_t y = get_global_id(1) - get_global_offset(1);
    size_t z = get_global_id(2) - get_global_offset(2);

    return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

#endif

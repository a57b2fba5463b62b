/* The four functions that an instrumenting compiler calls. */
#include "work_item.h"

__attribute__((always_inline)) void __itt_offload_wi_start_wrapper(void)
{
    if (!URLAST_ITT_IS_ON)
        return;

    size_t group[3] = URLAST_ITT_THIS_GROUP;
    size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);

    __itt_offload_wi_start_stub(group, urlast_itt_this_item(), (uint)size);
}

__attribute__((always_inline)) void __itt_offload_wi_finish_wrapper(void)
{
    if (!URLAST_ITT_IS_ON)
        return;

    size_t group[3] = URLAST_ITT_THIS_GROUP;

    __itt_offload_wi_finish_stub(group, urlast_itt_this_item());
}

__attribute__((always_inline)) void __itt_offload_wg_barrier_wrapper(void)
{
    if (URLAST_ITT_IS_ON)
        __itt_offload_wg_barrier_stub(0);
}

__attribute__((always_inline)) void __itt_offload_wi_resume_wrapper(void)
{
    if (!URLAST_ITT_IS_ON)
        return;

    size_t group[3] = URLAST_ITT_THIS_GROUP;

    __itt_offload_wi_resume_stub(group, urlast_itt_this_item());
}

/* The nine functions that kernels call. */
#include "work_item.h"

#define URLAST_ITT_USER_FUNCTION(name, parameters, arguments) \
    __attribute__((always_inline)) void(__itt_offload_##name) parameters \
    { \
        if (URLAST_ITT_IS_ON) \
            __itt_offload_##name##_stub arguments; \
    }

URLAST_EACH_ANNOTATION(URLAST_ITT_USER_FUNCTION)

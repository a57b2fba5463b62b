#include <urlast/urlast.h>

static inline __attribute__((always_inline)) void helper(void)
{
    urSetThreadLastResult(UR_RESULT_ERROR_INVALID_SIZE, "in the helper"); // mark: helper
}

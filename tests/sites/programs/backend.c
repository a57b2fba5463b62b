/* A library whose one function fails. */
#include <urlast/urlast.h>

void fail(int code)
{
    urSetThreadLastResult(UR_RESULT_ERROR_INVALID_SIZE, "failure %d", code);
}

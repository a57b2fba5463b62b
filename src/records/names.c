#include <urlast/urlast.h>

const char *urGetResultName(ur_result_t result)
{
#define NAME_OF(name, value) \
    case value: \
        return #name;

    switch ((int)result) {
        UR_FOR_EACH_RESULT(NAME_OF)
    default:
        return "UR_RESULT_UNRECOGNIZED";
    }
}

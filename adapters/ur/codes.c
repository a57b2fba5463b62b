#include "ur/codes.h"

#include "base/base.h"

#define CODE(name, value) \
    {value, #name, (ur_result_t)(value), \
     "Unified Runtime's results are urlast's own; the backend's failure behind one is shown by " \
     "urlast run"},
static const ur_code_t codes[] = {UR_FOR_EACH_RESULT(CODE)};

const ur_code_set_t ur_code_set = {
    .name = "ur", .call_prefix = "ur", .codes = codes, .count = COUNT(codes)};

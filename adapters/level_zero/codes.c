#include "level_zero/calls.h"

static const ur_code_t codes[] = {
#define CODE(value, name, result, text) {value, "ZE_RESULT_" #name, UR_RESULT_##result, text},
#include "level_zero/codes.def"
#undef CODE
};

enum { OUT_OF_DEVICE_MEMORY = 0x70000003 };

const ur_code_set_t level_zero_codes = {
    "ze", "ze", codes, COUNT(codes), level_zero_ze_refusable, OUT_OF_DEVICE_MEMORY};

/* Turns the rows of the .def files into ur_code_t. */
#ifndef ADAPTERS_COMMON_CODES_H
#define ADAPTERS_COMMON_CODES_H

#include <urlast/urlast.h>

#define CODE_ROW(value, name, result, description) {value, name, UR_RESULT_##result, description},

/* One row for each of up to two names in brackets. */
#define CODE_ROWS(value, names, result, description) \
    CODE_APPLY(CODE_FIRST_ROW, value, result, description, CODE_UNPACK names)
#define CODE_UNPACK(...) __VA_ARGS__
#define CODE_APPLY(macro, ...) macro(__VA_ARGS__)
#define CODE_FIRST_ROW(value, result, description, ...) \
    __VA_OPT__(CODE_TWO_ROWS(value, result, description, __VA_ARGS__))
#define CODE_TWO_ROWS(value, result, description, name, ...) \
    CODE_ROW(value, #name, result, description) \
    __VA_OPT__(CODE_ROW(value, #__VA_ARGS__, result, description))

#endif

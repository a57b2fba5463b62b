#ifndef ADAPTERS_UR_CODES_H
#define ADAPTERS_UR_CODES_H

#include <urlast/urlast.h>

/* The values of ur_result_t. */
extern const ur_code_set_t ur_code_set;

#endif

#ifndef ADAPTERS_PI_CODES_H
#define ADAPTERS_PI_CODES_H

#include <urlast/urlast.h>

/* Filled in when the library is loaded. */
extern ur_code_set_t pi_code_set;

#endif

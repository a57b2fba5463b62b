/* Check macros for Level Zero. Each evaluates `call` once, records a failure in the `level_zero`
 * adapter with its file and line, and yields the call's value. See urlast-level_zero(7). */
#ifndef URLAST_LEVEL_ZERO_H
#define URLAST_LEVEL_ZERO_H

#include <urlast/check.h>

#define UR_CHECK_ZE(call) URLAST_CHECK("level_zero", "ze", call, #call, NULL)
/* Attaches a ze_module_build_log_handle_t, which is evaluated only after a failure. */
#define UR_CHECK_ZE_BUILD(build_log, call) URLAST_CHECK("level_zero", "ze", call, #call, build_log)

#endif

/* Errors of urlast's own calls. They are kept in the loader's slot, apart from all results.
 * Adapters reach error_set as `decline` in the table of services. */
#ifndef LOADER_ERROR_H
#define LOADER_ERROR_H

#include "base/base.h"

#define UNKNOWN_PLATFORM_ADVICE "it was removed, or urGetPlatforms has not listed it"

/* Sets the text of urGetLoaderError, logs it and returns `result`. Call it with no lock held. */
ur_result_t error_set(ur_result_t result, const char *format, ...) URLAST_PRINTF(2, 3);

ur_result_t error_null(const char *function, const char *parameter);
ur_result_t error_bad_adapter(const char *function, ur_adapter_handle_t adapter);
ur_result_t error_bad_platform(const char *function, ur_platform_handle_t platform);
ur_result_t error_no_memory(const char *function);

/* While quiet, this thread's errors are logged as information. Returns the earlier setting. */
bool error_set_quiet(bool quiet);

#endif

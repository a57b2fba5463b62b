/* Errors of urlast's own calls. They are kept in the loader's slot, apart from all results. */
#ifndef LOADER_DECLINE_H
#define LOADER_DECLINE_H

#include "base/base.h"

#define UNKNOWN_PLATFORM_ADVICE "it was removed, or urGetPlatforms has not listed it"

/* Sets the text of urGetLoaderError, logs it and returns `result`. Call it with no lock held. */
ur_result_t decline(ur_result_t result, const char *format, ...) URLAST_PRINTF(2, 3);

ur_result_t decline_null(const char *function, const char *parameter);
ur_result_t decline_adapter(const char *function, ur_adapter_handle_t adapter);
ur_result_t decline_platform(const char *function, ur_platform_handle_t platform);
ur_result_t decline_memory(const char *function);

/* While set, this thread's declines are logged as information and not as errors. */
extern HIDDEN THREAD_LOCAL bool decline_quietly;

#endif

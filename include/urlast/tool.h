/* What programs that watch or steer other programs need: urlast(1) and liburlast-testing are built
 * on it. See urObserveRecords(3). */
#ifndef URLAST_TOOL_H
#define URLAST_TOOL_H

#include <urlast/urlast.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Called for each new failure or warning in any adapter, on the thread that records it, with no
 * lock held. What an observer itself records is not observed. It stays for the process's life. */
typedef void (*ur_observer_t)(const ur_record_t *record);
URLAST_API ur_result_t urObserveRecords(ur_observer_t observer);

/* Called before each refusable call. Returns true, with a code in `*native`, to fail it. Each call
 * of urSetInjector replaces the last one's injector; NULL removes it. */
typedef bool (*ur_injector_t)(ur_adapter_handle_t adapter, const char *call, int64_t *native);
URLAST_API void urSetInjector(ur_injector_t injector);
/* Adds an injector that stays for the process's life, whatever urSetInjector is given. Every
 * injector hears of every call, and the first to fail it gives the code: added ones go first. */
URLAST_API ur_result_t urAddInjector(ur_injector_t injector);

/* Changes this process's environment so that programs it starts have the adapter's hook on. */
URLAST_API ur_result_t urPrepareLaunch(ur_adapter_handle_t adapter);

#ifdef __cplusplus
}
#endif

#endif

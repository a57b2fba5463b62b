/* Naming an adapter's own files in the environment. Nothing here changes errno. */
#ifndef ADAPTERS_COMMON_ENVIRONMENT_H
#define ADAPTERS_COMMON_ENVIRONMENT_H

#include <limits.h>
#include <urlast/adapter.h>

/* Adds the absolute path of `sibling`, a file beside this library, or of this library itself for
 * NULL, to the end of a ':'-separated list, unless an entry already names the file. Another
 * install's copy of it is dropped. Declines if there is no such file or the list cannot hold the
 * path. For LD_PRELOAD it also extends ASAN_OPTIONS. */
ur_result_t environment_add_own(const char *variable, const char *sibling);
bool environment_lists_own(const char *variable);

/* Has the programs that this one starts preload liburlast-hook.so for this adapter. */
ur_result_t environment_preload_hook(void);

/* setenv that declines on failure. */
ur_result_t environment_set(const char *variable, const char *value);

#endif

/* Naming an adapter's own files in the environment. Nothing here changes errno. */
#ifndef ADAPTERS_COMMON_ENVIRONMENT_H
#define ADAPTERS_COMMON_ENVIRONMENT_H

#include <limits.h>
#include <urlast/adapter.h>

/* Writes the absolute path of `sibling`, a file beside this library, or of this library itself
 * for NULL. Declines if there is no such file. */
ur_result_t environment_own_path(const char *sibling, char path[PATH_MAX]);

/* Adds that path to the end of a ':'-separated list, unless an entry already names the file.
 * Another install's copy of it is dropped. Declines if the list cannot hold the path. For
 * LD_PRELOAD it also extends ASAN_OPTIONS. */
ur_result_t environment_add_own(const char *variable, const char *sibling);
/* The same for an entry given as it is. */
ur_result_t environment_add(const char *variable, const char *entry);

/* Has the programs that this one starts preload liburlast-hook.so for this adapter. */
ur_result_t environment_preload_hook(void);

bool environment_lists_own(const char *variable);

/* setenv that declines on failure. */
ur_result_t environment_set(const char *variable, const char *value);

#endif

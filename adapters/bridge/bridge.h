/* What the bridges share. A bridge has several sources, each with a last error of its own: the
 * backends of a runtime, or plugins. The adapter has one record, so it shows one source at a time
 * and keeps the others' records aside. */
#ifndef ADAPTERS_BRIDGE_BRIDGE_H
#define ADAPTERS_BRIDGE_BRIDGE_H

#include <urlast/adapter.h>

enum { BRIDGE_SOURCES = 16, BRIDGE_PLATFORMS = 256 };

/* `native` is the backend's own handle for the platform, or NULL. */
ur_result_t bridge_add_platform(unsigned source, ur_platform_handle_t platform, void *native,
                                const char *name);
/* The source's platform with that native handle, else its only one, else NULL. */
ur_platform_handle_t bridge_platform(unsigned source, const void *native);
bool bridge_has_platforms(unsigned source);

/* The body of `refresh`. `look` is called for the platform's source, or with NULL for every source
 * that has a platform, and calls bridge_show before it records anything. */
void bridge_refresh(ur_platform_handle_t platform, void (*look)(unsigned source));
void bridge_show(unsigned source);
/* Answers a query with "out of host memory", where it cannot be told whether anything failed. */
void bridge_show_no_memory(unsigned source);
/* Says whether that is the present answer, from the bridge or the loader. The next query drops it.
 */
bool bridge_ran_out_of_memory(void);

/* A backend's last error is never cleared and has no counter, so a change is the only sign of a
 * new one. Says whether this differs from what this thread last saw of the source, and is not
 * empty. */
bool bridge_is_news(unsigned source, int32_t code, const char *text);
/* For an error that is no news: logs, once, that clearing it has left the bridge blind to it. */
void bridge_log_if_cleared(unsigned source, const char *text);

#endif

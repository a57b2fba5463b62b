#include "common/environment.h"

#include "common/hook/hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static ur_result_t find_own_path(const char *sibling, char path[PATH_MAX])
{
    Dl_info place;
    struct link_map *self;
    char folder[PATH_MAX], joined[2 * PATH_MAX];

    /* The origin was made absolute at load time, so a later chdir does no harm. */
    if (!dladdr1(&ur_link, &place, (void **)&self, RTLD_DL_LINKMAP) ||
        dlinfo(self, RTLD_DI_ORIGIN, folder) != 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNKNOWN,
                                       "the dynamic linker does not know the adapter's path");
    snprintf(joined, sizeof joined, "%s/%s", folder, sibling ? sibling : basename(self->l_name));
    if (!realpath(joined, path))
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED, "%s: %s", joined,
                                       strerror(errno));
    return UR_RESULT_SUCCESS;
}

ur_result_t environment_own_path(const char *sibling, char path[PATH_MAX])
{
    int saved_errno = errno;
    ur_result_t result = find_own_path(sibling, path);

    errno = saved_errno;
    return result;
}

static ur_result_t decline_no_memory(const char *variable)
{
    return ur_link.loader->decline(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "no memory to set %s",
                                   variable);
}

ur_result_t environment_set(const char *variable, const char *value)
{
    int saved_errno = errno;
    bool done = setenv(variable, value, 1) == 0;

    errno = saved_errno;
    return done ? UR_RESULT_SUCCESS : decline_no_memory(variable);
}

static bool list_names(const char *list, const char *separators, const char *path)
{
    while (*(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        char entry[PATH_MAX], resolved[PATH_MAX];

        snprintf(entry, sizeof entry, "%.*s", (int)length, list);
        if (strcmp(strchr(entry, '/') && realpath(entry, resolved) ? resolved : entry, path) == 0)
            return true;
        list += length;
    }
    return false;
}

static ur_result_t add_path(const char *variable, const char *path)
{
    /* The dynamic linker also splits at spaces, and has no way to quote one. */
    const char *separators = strcmp(variable, "LD_PRELOAD") == 0 ? ": " : ":";
    const char *separator = strpbrk(path, separators);
    const char *list = getenv(variable);
    char *longer;

    if (separator)
        return ur_link.loader->decline(UR_RESULT_ERROR_INVALID_VALUE,
                                       "%s cannot hold %s, because the path contains '%c'",
                                       variable, path, *separator);
    if (!list || !*list)
        return environment_set(variable, path);
    if (list_names(list, separators, path))
        return UR_RESULT_SUCCESS;
    if (asprintf(&longer, "%s%s%s", list, list[strlen(list) - 1] == ':' ? "" : ":", path) < 0)
        return decline_no_memory(variable);

    ur_result_t result = environment_set(variable, longer);

    free(longer);
    return result;
}

ur_result_t environment_add(const char *variable, const char *entry)
{
    int saved_errno = errno;
    ur_result_t result = add_path(variable, entry);

    errno = saved_errno;
    return result;
}

ur_result_t environment_add_own(const char *variable, const char *sibling)
{
    char path[PATH_MAX];
    ur_result_t result = environment_own_path(sibling, path);

    if (result == UR_RESULT_SUCCESS)
        result = environment_add(variable, path);
    /* Without this, a program built with gcc's AddressSanitizer refuses any preloaded library. */
    if (result == UR_RESULT_SUCCESS && strcmp(variable, "LD_PRELOAD") == 0)
        result = environment_add("ASAN_OPTIONS", "verify_asan_link_order=0");
    return result;
}

ur_result_t environment_preload_hook(void)
{
    ur_result_t result = environment_add_own("LD_PRELOAD", HOOK_LIBRARY);

    if (result == UR_RESULT_SUCCESS)
        result = environment_add(HOOK_VARIABLE, urGetAdapterOps()->name);
    return result;
}

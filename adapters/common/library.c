#include "common/library.h"

#include "common/stem.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <string.h>

struct search {
    const char *file;
    char path[PATH_MAX];
};

static int note_match(struct dl_phdr_info *object, size_t size, void *data)
{
    struct search *search = data;

    (void)size;
    return stem_matches(object->dlpi_name, search->file) &&
           memccpy(search->path, object->dlpi_name, '\0', sizeof search->path);
}

static void *open_loaded(const char *path)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

    if (!handle)
        dlerror();
    return handle;
}

/* Of two threads that find a library at once, both use the first one's copy. */
static void *keep_first(struct library *library, void *handle)
{
    void *first = NULL;

    return __atomic_compare_exchange_n(&library->handle, &first, handle, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? handle
               : first;
}

void *library_handle(struct library *library)
{
    void *handle = __atomic_load_n(&library->handle, __ATOMIC_ACQUIRE);

    if (handle)
        return handle;

    int saved_errno = errno;
    struct search search = {.file = library->files[0]};

    /* dlopen waits until the walk is over, because it takes the two locks in the other order. */
    if (dl_iterate_phdr(note_match, &search))
        handle = open_loaded(search.path);
    if (handle)
        handle = keep_first(library, handle);
    errno = saved_errno;
    return handle;
}

bool library_is_loaded(struct library *library)
{
    return library_handle(library) != NULL;
}

ur_result_t library_open(struct library *library)
{
    if (library_handle(library))
        return UR_RESULT_SUCCESS;

    int saved_errno = errno;
    char reason[PATH_MAX] = "";
    void *handle = NULL;

    for (const char *const *file = library->files; *file && !handle; file++) {
        handle = dlopen(*file, RTLD_LAZY | RTLD_LOCAL);

        const char *problem = handle ? NULL : dlerror();

        /* A file that is there but broken says more than one that is missing. */
        if (problem && (!*reason || !strstr(problem, *file) || !strstr(problem, strerror(ENOENT))))
            snprintf(reason, sizeof reason, "%s", problem);
        if (problem)
            UR_LOG(UR_LOGGER_LEVEL_DEBUG, "skipped %s", problem);
        else
            UR_LOG(UR_LOGGER_LEVEL_INFO, "loaded %s", *file);
    }
    errno = saved_errno;
    if (!handle)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED, "%s", reason);
    keep_first(library, handle);
    return UR_RESULT_SUCCESS;
}

void *library_symbol(struct library *library, const char *name)
{
    return library_lookup(library_handle(library), name);
}

void *library_holding(const void *address)
{
    int saved_errno = errno;
    Dl_info place;
    struct link_map *object;
    void *handle = NULL;

    if (dladdr1(address, &place, (void **)&object, RTLD_DL_LINKMAP))
        handle = open_loaded(*object->l_name ? object->l_name : NULL);
    errno = saved_errno;
    return handle;
}

void *library_lookup(void *handle, const char *name)
{
    int saved_errno = errno;
    void *symbol = handle ? dlsym(handle, name) : NULL;

    if (handle && !symbol)
        dlerror();
    errno = saved_errno;
    return symbol;
}

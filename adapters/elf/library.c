#include "elf/library.h"

#include "base/text.h"
#include "elf/loaded.h"

#include <dlfcn.h>

/* Of two threads that find a library at once, both use the first one's copy. */
static void *keep_first(struct library *library, void *handle)
{
    void *first = NULL;

    return __atomic_compare_exchange_n(&library->handle, &first, handle, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? handle
               : first;
}

static void *find_handle(struct library *library)
{
    void *handle = __atomic_load_n(&library->handle, __ATOMIC_ACQUIRE);
    struct image image;

    if (handle || !loaded_find_library(&image, library->files[0]))
        return handle;

    KEEP_ERRNO;

    handle = dlopen(image.path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        dlerror();
    return handle ? keep_first(library, handle) : NULL;
}

bool library_is_loaded(struct library *library)
{
    return find_handle(library) != NULL;
}

/* Returns the handle, or NULL with `reason` brought up to date. */
static void *try_file(const char *file, struct text *reason)
{
    void *handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);

    if (handle) {
        UR_LOG(UR_LOGGER_LEVEL_INFO, "loaded %s", file);
        return handle;
    }

    const char *problem = dlerror();

    /* A file that is there but broken says more than one that is missing. */
    if (!reason->length || !strstr(problem, file) || !strstr(problem, strerror(ENOENT))) {
        text_clear(reason);
        text_append_string(reason, problem);
    }
    UR_LOG(UR_LOGGER_LEVEL_DEBUG, "skipped %s", problem);
    return NULL;
}

ur_result_t library_open(struct library *library)
{
    KEEP_ERRNO;
    void *handle = find_handle(library);
    ur_result_t result = UR_RESULT_SUCCESS;
    struct text reason;

    text_start(&reason, MESSAGE_LIMIT);
    for (const char *const *file = library->files; *file && !handle; file++)
        handle = try_file(*file, &reason);
    if (handle)
        keep_first(library, handle);
    else
        result = ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED, "%s", reason.data);
    text_free(&reason);
    return result;
}

void *library_symbol(struct library *library, const char *name)
{
    return library_lookup(find_handle(library), name);
}

void *library_lookup(void *handle, const char *name)
{
    KEEP_ERRNO;
    void *symbol = handle ? dlsym(handle, name) : NULL;

    if (handle && !symbol)
        dlerror();
    return symbol;
}

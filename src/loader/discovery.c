/* Finding adapters by name: built in, on URLAST_ADAPTER_PATH, or beside the core. */
#include "base/setting.h"
#include "base/text.h"
#include "loader/attach.h"
#include "loader/built_in.h"
#include "loader/error.h"
#include "loader/home.h"
#include "loader/library.h"
#include "loader/registry.h"
#include "logger/logger.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define FILE_PREFIX "liburlast_"
#define FILE_SUFFIX ".so"

/* Listed even when their files are missing, since that is what a user needs to hear. */
static const char *const usual_names[] = {"host",       "mock",   "opencl", "cuda", "hip",
                                          "level_zero", "vulkan", "ur",     "pi"};

struct search {
    struct span rest; /* of URLAST_ADAPTER_PATH */
    bool home_taken;
};

static struct search search_start(void)
{
    return (struct search){.rest = setting_read_unless_off("URLAST_ADAPTER_PATH")};
}

/* Puts the next folder in `folder`. `skipped`, unless NULL, gets a remark on each entry passed
 * over. */
static bool search_next(struct search *search, struct text *folder, struct text *skipped)
{
    text_clear(folder);
    while (search->rest.length) {
        struct span entry = setting_clean(span_split(&search->rest, ':'));

        if (setting_is_off(entry))
            continue;
        if (entry.start[0] == '/' && entry.length < PATH_MAX) {
            text_append(folder, entry.start, entry.length);
            return true;
        }
        if (skipped)
            text_append_format(skipped, "; skipped '%.*s' in URLAST_ADAPTER_PATH: %s",
                               SPAN_ARGS(entry),
                               entry.start[0] == '/' ? "too long" : "not an absolute path");
    }
    if (search->home_taken)
        return false;
    search->home_taken = true;

    const char *home = home_folder();

    if (home)
        text_append_format(folder, "%s/urlast", home);
    else if (skipped)
        text_append_string(skipped, "; " HOME_UNKNOWN);
    return home;
}

static ur_result_t load_file(const char *name, const char *path)
{
    void *library = library_open(path);

    if (!library)
        return UR_RESULT_ERROR_INVALID_BINARY;
    /* Such an adapter would give its failures to the shared core that it brings. */
    if (!home_is_exported() && dlsym(library, "urAttachAdapter"))
        return error_set(UR_RESULT_ERROR_INVALID_OPERATION, "%s: " HOME_NOT_EXPORTED, path);

    const ur_adapter_ops_t *(*get_ops)(void) =
        (const ur_adapter_ops_t *(*)(void))dlsym(library, "urGetAdapterOps");

    dlerror();

    const ur_adapter_ops_t *ops = get_ops ? get_ops() : NULL;
    ur_result_t result = get_ops ? attach_check_abi(ops, path)
                                 : error_set(UR_RESULT_ERROR_INVALID_BINARY,
                                             "%s: not an adapter: it has no urGetAdapterOps", path);

    if (ops && result == UR_RESULT_SUCCESS)
        result = strcmp(ops->name, name) == 0
                     ? urAttachAdapter(ops)
                     : error_set(UR_RESULT_ERROR_INVALID_BINARY,
                                 "%s: the adapter is named '%s', not '%s'", path, ops->name, name);
    /* A library that was rejected stays mapped: its constructors have run, and may have left
     * pointers to it behind. */
    return result;
}

/* Puts the name of the adapter's file in `path`. Not inlined, so that its texts are off the stack
 * before dlopen, which needs much of it. */
OUT_OF_LINE static ur_result_t find_file(const char *name, struct text *path)
{
    struct text folders, skipped;
    struct stat status;
    ur_result_t result = UR_RESULT_SUCCESS;
    bool found = false, out_of_memory = false;

    text_start(&folders, MESSAGE_LIMIT);
    text_start(&skipped, MESSAGE_LIMIT);
    for (struct search search = search_start();
         !found && !out_of_memory && search_next(&search, path, &skipped);) {
        int folder_length = (int)path->length;

        text_append_format(&folders, "%s%s", folders.length ? " or " : "", path->data);
        text_append_format(path, "/" FILE_PREFIX "%s" FILE_SUFFIX, name);
        out_of_memory = path->lost;
        found = !out_of_memory && lstat(path->data, &status) == 0;
        if (!found && errno != ENOENT)
            text_append_format(&skipped, "; skipped %.*s: %m", folder_length, path->data);
    }
    if (out_of_memory)
        result = error_no_memory("urFindAdapter");
    else if (!found)
        result = error_set(UR_RESULT_ERROR_LAYER_NOT_PRESENT,
                           "no adapter '%s': no " FILE_PREFIX "%s" FILE_SUFFIX " in %s%s", name,
                           name, folders.length ? folders.data : "any folder", skipped.data);
    else if (skipped.length)
        logger_print(LOADER_SLOT, UR_LOGGER_LEVEL_WARN, "looking for adapter '%s'%s", name,
                     skipped.data);
    text_free(&skipped);
    text_free(&folders);
    return result;
}

static ur_result_t search_and_load(const char *name)
{
    struct text path;

    text_start(&path, MESSAGE_LIMIT);

    ur_result_t result = find_file(name, &path);

    if (result == UR_RESULT_SUCCESS)
        result = load_file(name, path.data);
    text_free(&path);
    return result;
}

static ur_result_t load(const char *name)
{
    const ur_adapter_ops_t *ops = built_in_find(name);

    return ops ? urAttachAdapter(ops) : search_and_load(name);
}

ur_result_t urFindAdapter(const char *name, ur_adapter_handle_t *adapter)
{
    KEEP_ERRNO;
    char clean[NAME_SIZE];

    if (adapter)
        *adapter = NULL;
    if (!name || !adapter)
        return error_null(__func__, name ? "adapter" : "name");
    if (!registry_clean_name(name, clean))
        return error_set(UR_RESULT_ERROR_INVALID_VALUE,
                         "no adapter '%.200s': a name is 1 to %d letters, digits and underscores",
                         name, NAME_SIZE - 1);
    for (char *dash = strchr(clean, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    registry_start();
    if ((*adapter = registry_find(clean)))
        return UR_RESULT_SUCCESS;

    ur_result_t result = load(clean);

    if (result == UR_RESULT_SUCCESS)
        *adapter = registry_find(clean);
    return result;
}

struct listing {
    ur_adapter_visitor_t visit;
    void *user_data;
    struct text seen; /* "/NAME/NAME/" */
};

static void list_one(struct listing *listing, const char *name)
{
    char key[NAME_MAX + 3];
    ur_adapter_handle_t adapter;
    struct text problem;

    snprintf(key, sizeof key, "/%s/", name);
    if (strstr(listing->seen.data, key))
        return;
    text_append_string(&listing->seen, key + 1);

    bool was_quiet = error_set_quiet(true);

    text_start(&problem, MESSAGE_LIMIT);
    if (urFindAdapter(name, &adapter) != UR_RESULT_SUCCESS)
        text_append_string(&problem, urGetLoaderError());
    error_set_quiet(was_quiet);
    listing->visit(name, adapter, problem.data, listing->user_data);
    text_free(&problem);
}

static int is_adapter_file(const struct dirent *file)
{
    return fnmatch(FILE_PREFIX "?*" FILE_SUFFIX, file->d_name, 0) == 0;
}

static bool list_folder(struct listing *listing, const char *folder)
{
    struct dirent **files;
    int count = scandir(folder, &files, is_adapter_file, alphasort);

    if (count < 0)
        return errno != ENOMEM;
    for (int i = 0; i < count; i++) {
        *strrchr(files[i]->d_name, '.') = '\0';
        list_one(listing, files[i]->d_name + strlen(FILE_PREFIX));
        free(files[i]);
    }
    free(files);
    return true;
}

ur_result_t urListAdapters(ur_adapter_visitor_t visit, void *user_data)
{
    KEEP_ERRNO;
    struct listing listing = {.visit = visit, .user_data = user_data};
    struct text folder;
    bool whole = true;

    if (!visit)
        return error_null(__func__, "visit");
    text_start(&listing.seen, MESSAGE_LIMIT);
    text_append_string(&listing.seen, "/");
    for (size_t i = 0; i < COUNT(usual_names); i++)
        list_one(&listing, usual_names[i]);
    text_start(&folder, MESSAGE_LIMIT);
    for (struct search search = search_start(); search_next(&search, &folder, NULL);)
        whole &= !folder.lost && list_folder(&listing, folder.data);
    text_free(&folder);
    for (unsigned slot = LOADER_SLOT + 1; slot < atomic_load(&adapter_count); slot++)
        list_one(&listing, adapters[slot].ops.name);
    text_free(&listing.seen);
    return whole ? UR_RESULT_SUCCESS : error_no_memory(__func__);
}

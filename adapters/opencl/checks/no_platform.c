/* Why there is no platform, or none of some vendor, from the places where the ICD loader looks for
 * drivers. */
#include "checks.h"
#include "explain/machine.h"
#include "icd_loader.h"
#include "loaded_drivers.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static const char advice[] = "install an OpenCL driver, such as pocl-opencl-icd for the CPU";

/* On the heap, as its buffers are too large for a small stack. */
struct survey {
    const struct icd_loader *loader;
    struct text text;
    struct loaded_drivers *working; /* if it is not NULL, these are left out */
    char path[PATH_MAX], library[PATH_MAX];
};

static bool is_vendor_file(const char *name)
{
    const char *suffix = strrchr(name, '.');

    return suffix && strcmp(suffix, ".icd") == 0;
}

static const char *setting(const char *variable)
{
    const char *value = secure_getenv(variable);

    return value && *value ? value : NULL;
}

static void tell_library(struct text *text, const char *name)
{
    tell_driver_library(text, name, "clGetExtensionFunctionAddress", "an OpenCL driver",
                        "platform");
}

/* ocl-icd reads the first line, and the Khronos loader all but a final newline. */
static void tell_vendor_file(struct survey *survey, const char *path)
{
    char *name = survey->library;
    FILE *file = fopen(path, "re");

    if (!file) {
        text_append_format(&survey->text, "%s cannot be read (%s)", path, strerror(errno));
        return;
    }

    size_t length = fread(name, 1, sizeof survey->library - 1, file);

    fclose(file);
    name[length - (length && name[length - 1] == '\n')] = '\0';
    if (survey->loader->family == LOADER_OCL_ICD)
        name[strcspn(name, "\n")] = '\0';
    if (!*name) {
        text_append_format(&survey->text, "%s %s", path,
                           length > 1 ? "begins with an empty line" : "is empty");
    } else if (strchr(name, '\n')) {
        text_append_format(&survey->text,
                           "%s has several lines, which this loader takes for one name", path);
    } else if (!survey->working || !loaded_drivers_include(survey->working, name)) {
        text_append_format(&survey->text, "%s names ", path);
        tell_library(&survey->text, name);
    }
}

static int lists_vendor(const struct dirent *entry)
{
    return is_vendor_file(entry->d_name);
}

/* Returns -1, with errno set, if the folder cannot be read. */
static int count_vendors(const char *folder)
{
    DIR *listing = opendir(folder);
    int count = 0;

    if (!listing)
        return -1;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += lists_vendor(entry);
    closedir(listing);
    return count;
}

static void tell_vendor_files(struct survey *survey, const char *folder, bool ends_in_slash)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, lists_vendor, alphasort);
    size_t told = survey->text.length;

    for (int i = 0; i < count; i++) {
        snprintf(survey->path, sizeof survey->path, "%s%s%s", folder, ends_in_slash ? "" : "/",
                 entries[i]->d_name);
        text_append_format(&survey->text, "%s", survey->text.length > told ? "; " : "");
        told = survey->text.length;
        tell_vendor_file(survey, survey->path);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    if (survey->working && survey->text.length == told && told)
        survey->text.data[survey->text.length -= strlen("; ")] = '\0';
}

/* Returns whether the folder has vendor files. */
static bool tell_folder(struct survey *survey, const char *folder)
{
    int count = count_vendors(folder);
    bool ends_in_slash = folder[strlen(folder) - 1] == '/';

    if (count < 0)
        text_append_format(&survey->text, "the vendor folder %s cannot be read (%s)", folder,
                           strerror(errno));
    else if (count == 0)
        text_append_format(&survey->text, "%s holds no .icd file", folder);
    else if (!ends_in_slash && !survey->loader->adds_slash)
        text_append_format(
            &survey->text,
            "%s does not end in '/', without which this loader (%s) opens no file in it", folder,
            survey->loader->path);
    else
        tell_vendor_files(survey, folder, ends_in_slash);
    return count > 0;
}

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* ocl-icd looks for a bare name in the vendor folder, and then in the working directory. */
static void tell_chosen_file(struct survey *survey, const char *name, const char *folder)
{
    struct stat status;

    snprintf(survey->path, sizeof survey->path, "%s/%s", folder, name);
    if (strchr(name, '/') || (stat(survey->path, &status) != 0 && stat(name, &status) == 0))
        tell_vendor_file(survey, name);
    else
        tell_vendor_file(survey, survey->path);
}

static void tell_chosen(struct survey *survey, const char *chosen, const char *folder)
{
    struct text *text = &survey->text;

    text_append_format(text, "OCL_ICD_VENDORS is set, and ");
    if (!*chosen) {
        text_append_format(text, "is empty, which this loader (%s) takes for the name of a folder",
                           survey->loader->path);
    } else if (is_folder(chosen)) {
        tell_folder(survey, chosen);
    } else if (survey->loader->family == LOADER_KHRONOS) {
        text_append_format(text,
                           "%s is no folder, which is all that this loader (%s) takes there; "
                           "OCL_ICD_FILENAMES can name a library",
                           chosen, survey->loader->path);
    } else if (is_vendor_file(chosen)) {
        tell_chosen_file(survey, chosen, folder);
    } else {
        text_append_format(text, "is no folder, so it names ");
        tell_library(text, chosen);
    }
}

static void tell_filenames(struct survey *survey, const char *names)
{
    for (size_t length; *(names += strspn(names, ":")); names += length) {
        length = strcspn(names, ":");
        snprintf(survey->library, sizeof survey->library, "%.*s", (int)length, names);
        text_append_format(&survey->text, "OCL_ICD_FILENAMES names ");
        tell_library(&survey->text, survey->library);
        text_append_format(&survey->text, "; ");
    }
}

static void tell_ignored(struct survey *survey, const char *variable)
{
    if (setting(variable))
        text_append_format(&survey->text, "; this loader (%s) does not read %s",
                           survey->loader->path, variable);
}

/* Returns the value of OCL_ICD_VENDORS, where the loader heeds it. */
static const char *chosen_vendors(const struct icd_loader *loader)
{
    return loader->family == LOADER_KHRONOS ? secure_getenv("OCL_ICD_VENDORS")
                                            : setting("OCL_ICD_VENDORS");
}

static const char *moved_folder(const struct icd_loader *loader)
{
    return loader->reads_vendor_path ? setting("OPENCL_VENDOR_PATH") : NULL;
}

static bool hides_usual_folder(const struct icd_loader *loader)
{
    const char *chosen = chosen_vendors(loader);

    return (chosen || moved_folder(loader)) && count_vendors(loader->folder) > 0 &&
           !(chosen && strncmp(chosen, loader->folder, strlen(loader->folder) - 1) == 0);
}

static void tell_ignored_settings(struct survey *survey)
{
    if (!survey->loader->reads_filenames)
        tell_ignored(survey, "OCL_ICD_FILENAMES");
    if (!survey->loader->reads_vendor_path)
        tell_ignored(survey, "OPENCL_VENDOR_PATH");
}

static void tell_settings(struct survey *survey)
{
    const struct icd_loader *loader = survey->loader;
    const char *chosen = chosen_vendors(loader), *moved = moved_folder(loader);
    const char *files = loader->reads_filenames ? setting("OCL_ICD_FILENAMES") : NULL;
    const char *folder = moved ? moved : loader->folder;

    if (loader->family == LOADER_UNKNOWN) {
        text_append_format(&survey->text,
                           "urlast does not know where this ICD loader (%s) looks for drivers",
                           *loader->path ? loader->path : "not identified");
        return;
    }
    if (files)
        tell_filenames(survey, files);
    if (moved && !chosen)
        text_append_format(&survey->text, "OPENCL_VENDOR_PATH is set, and ");
    if (chosen)
        tell_chosen(survey, chosen, folder);
    else if (!tell_folder(survey, folder) && !moved)
        text_append_format(&survey->text, "; %s", advice);
    if (hides_usual_folder(loader))
        text_append_format(&survey->text,
                           "; without the setting, the loader would use the vendor files in %s",
                           loader->folder);
    tell_ignored_settings(survey);
}

/* With as many platforms as vendor files, no library is opened. */
static void tell_broken_vendors(struct survey *survey, const char *folder)
{
    struct loaded_drivers working;
    bool ends_in_slash = folder[strlen(folder) - 1] == '/';

    if (count_vendors(folder) <= (int)loaded_drivers_find(&working) ||
        (!ends_in_slash && !survey->loader->adds_slash))
        return;
    survey->working = &working;
    /* The first pass only learns which libraries the platforms are in. */
    for (int pass = 0; pass < 2; pass++) {
        text_clear(&survey->text);
        tell_vendor_files(survey, folder, ends_in_slash);
        working.is_learning = false;
    }
    survey->working = NULL;
}

static void tell_settings_beside_platforms(struct survey *survey)
{
    const struct icd_loader *loader = survey->loader;
    const char *chosen = chosen_vendors(loader), *moved = moved_folder(loader);
    const char *folder = chosen ? chosen : moved ? moved : loader->folder;

    if (loader->family == LOADER_UNKNOWN)
        return;
    if (is_folder(folder))
        tell_broken_vendors(survey, folder);
    if (hides_usual_folder(loader) || (!is_folder(folder) && count_vendors(loader->folder) > 1))
        text_append_format(&survey->text, "%s%s is set to %s, in place of the vendor files in %s",
                           survey->text.length ? "; " : "",
                           chosen ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH", folder,
                           loader->folder);
    tell_ignored_settings(survey);
}

/* Returns a malloc'd string, or NULL. */
static char *run_survey(void (*tell)(struct survey *survey))
{
    struct survey *survey = calloc(1, sizeof *survey);

    if (!survey)
        return NULL;
    survey->loader = icd_loader_identify();
    text_start(&survey->text, MESSAGE_LIMIT);
    tell(survey);

    char *reason = strdup(survey->text.data + strspn(survey->text.data, "; "));

    text_free(&survey->text);
    free(survey);
    return reason;
}

/* A reason is found once. A loader reads its settings once too, and dlopen is best kept to the
 * first failure, just after the loader's own: later, another thread may be in a constructor that
 * holds the dynamic linker's lock and waits for this one. */
static void tell_once(struct text *text, const char *lead, char *_Atomic *known,
                      void (*tell)(struct survey *survey))
{
    char *reason = *known, *earlier = NULL;

    if (!reason) {
        reason = run_survey(tell);
        if (!atomic_compare_exchange_strong(known, &earlier, reason)) {
            free(reason);
            reason = earlier;
        }
    }
    if (reason && *reason)
        text_append_format(text, "%s%s", lead, reason);
}

void tell_why_no_platform(struct text *text)
{
    static char *_Atomic known;

    text_append_string(text, "there is no OpenCL platform");
    tell_once(text, ": ", &known, tell_settings);
}

void tell_absent_vendors(struct text *text)
{
    static char *_Atomic known;

    tell_once(text, "; ", &known, tell_settings_beside_platforms);
}

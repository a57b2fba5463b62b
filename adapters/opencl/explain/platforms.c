/* Why there is no platform, from the places where ICD loaders look, and which devices there are. */
#include "why.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

static const char advice[] = "install an OpenCL driver, such as pocl-opencl-icd for the CPU";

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

/* The ICD loader has just tried the same library, so loading it brings no new risk. */
static void tell_library(struct text *text, const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);

    if (!library) {
        text_append_format(text, "'%s', which does not load (%s)", name, dlerror());
        return;
    }
    if (dlsym(library, "clGetExtensionFunctionAddress"))
        text_append_format(
            text,
            "'%s', which loads but offers no platform (is its hardware present, and open to "
            "this user?)",
            name);
    else
        text_append_format(text, "'%s', which is not an OpenCL driver", name);
    dlclose(library);
    dlerror();
}

static void tell_vendor_file(struct text *text, const char *path)
{
    char name[PATH_MAX] = "";
    FILE *file = fopen(path, "re");

    if (!file) {
        text_append_format(text, "%s cannot be read (%s)", path, strerror(errno));
        return;
    }
    if (fgets(name, sizeof name, file))
        name[strcspn(name, "\n")] = '\0';
    fclose(file);
    text_append_format(text, "%s %s", path, *name ? "names " : "is empty");
    if (*name)
        tell_library(text, name);
}

static int lists_vendor(const struct dirent *entry)
{
    return is_vendor_file(entry->d_name);
}

/* Returns false, with errno set, if it is no folder. */
static bool tell_folder(struct text *text, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, lists_vendor, alphasort);
    char path[PATH_MAX];

    if (count < 0)
        return false;
    if (count == 0)
        text_append_format(text, "%s holds no .icd file, so no vendor is installed; %s", folder,
                           advice);
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        text_append_format(text, "%s", i ? "; " : "");
        tell_vendor_file(text, path);
        free(entries[i]);
    }
    free(entries);
    return true;
}

void tell_why_no_platform(struct text *text)
{
    const char *chosen = setting("OCL_ICD_VENDORS"), *folder = setting("OPENCL_VENDOR_PATH");
    const char *files = setting("OCL_ICD_FILENAMES");

    text_append_format(text, "there is no OpenCL platform: ");
    if (files)
        text_append_format(text, "OCL_ICD_FILENAMES (%s) gave none; ", files);
    if (chosen || folder)
        text_append_format(text, "%s is set, and ",
                           chosen ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH");
    folder = folder ? folder : "/etc/OpenCL/vendors";
    if (tell_folder(text, chosen ? chosen : folder))
        return;
    if (!chosen) {
        text_append_format(text, "the vendor folder %s cannot be read (%s); %s", folder,
                           strerror(errno), advice);
    } else if (!is_vendor_file(chosen)) {
        text_append_format(text, "is no folder, so it names ");
        tell_library(text, chosen);
    } else {
        char path[PATH_MAX];

        snprintf(path, sizeof path, "%s/%s", folder, chosen);
        tell_vendor_file(text, strchr(chosen, '/') ? chosen : path);
    }
}

static void tell_devices(struct text *text, cl_platform_id platform)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = driver_devices(platform, devices);
    char name[PHRASE_SIZE] = "";

    driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    text_append_format(text, "platform '%s' has %s", name, count ? "" : "no device at all");
    for (cl_uint i = 0; i < count; i++) {
        cl_device_type type = ASK(cl_device_type, clGetDeviceInfo, devices[i], CL_DEVICE_TYPE);

        *name = '\0';
        driver->clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        text_append_format(text, "%s'%s' (", i ? ", " : "", name);
        tell_flags(text, FLAGS_DEVICE, type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT);
        text_append_format(text, ")");
    }
}

void tell_platforms(struct text *text, cl_platform_id first)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = driver_platforms(platforms);

    if (first)
        tell_devices(text, first);
    for (cl_uint i = 0; i < count; i++) {
        if (platforms[i] != first) {
            text_append_format(text, "%s", first || i ? "; " : "");
            tell_devices(text, platforms[i]);
        }
    }
}

void tell_all_devices(struct text *text)
{
    tell_platforms(text, NULL);
}

void check_platforms(struct why *why)
{
    cl_platform_id platforms[MAX_PLATFORMS];

    if (why->platform || why->code == CL_INVALID_VALUE || driver_platforms(platforms))
        return;
    why->rank = RANK_PROVEN;
    text_clear(&why->text);
    tell_why_no_platform(&why->text);
}

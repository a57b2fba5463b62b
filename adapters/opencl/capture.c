#include "capture.h"

#include "common/environment.h"
#include "common/hook/hook.h"
#include "common/library.h"
#include "driver.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

static _Atomic bool constructed;

__attribute__((constructor)) static void note_construction(void)
{
    constructed = true;
}

struct search {
    size_t skip;
    char path[PATH_MAX];
};

static int copy_path(struct dl_phdr_info *object, size_t size, void *data)
{
    struct search *search = data;

    (void)size;
    if (search->skip--)
        return 0;
    snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

/* Every driver defines this function, and so does the ICD loader, but nothing else. */
static bool is_driver(const char *path)
{
    Dl_info place;

    if (!*path || strncmp(basename(path), "libOpenCL", strlen("libOpenCL")) == 0)
        return false;

    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *function = library_lookup(library, "clGetExtensionFunctionAddress");
    bool defines = function && dladdr(function, &place) && strcmp(place.dli_fname, path) == 0;

    if (library)
        dlclose(library);
    dlerror();
    return defines;
}

/* One object at a time, because dlopen must not run inside dl_iterate_phdr. */
static bool find_loaded_driver(struct search *search)
{
    for (size_t i = 0; search->skip = i, dl_iterate_phdr(copy_path, search); i++)
        if (is_driver(search->path))
            return true;
    return false;
}

/* With no platform, ocl-icd loads no layer. So the preloaded hook watches the few functions that
 * need no handle, and stands aside once the layer is there. */
static struct hook_plan plan_call(const char *name)
{
    (void)name;
    return (struct hook_plan){.bypassed = driver_is_layered()};
}

static void finish_call(struct hook_call *call, int code)
{
    ur_failure_t failure = {.native = code, .flags = UR_RECORD_HOOKED, .call = call->slot->name};

    if (!driver_is_layered() && !driver_probing)
        urGetAdapterOps()->check_failed(&failure, NULL);
}

static bool connect_preloaded_hook(void)
{
    static const struct hook_client client = {.plan = plan_call, .finish = finish_call};
    const char *wanted = secure_getenv(HOOK_VARIABLE);

    if (!wanted || !strstr(wanted, "opencl"))
        return false;

    __typeof__(urGetHookEngine) *get_engine = dlsym(RTLD_DEFAULT, "urGetHookEngine");

    if (!get_engine)
        dlerror();
    return get_engine && get_engine()->connect("opencl", &client) == 0;
}

ur_result_t capture_enable(void)
{
    bool launched = connect_preloaded_hook() && environment_lists_own("OPENCL_LAYERS");
    struct search search;

    if (driver_is_layered())
        return UR_RESULT_SUCCESS;
    if (launched || !find_loaded_driver(&search))
        return environment_add_own("OPENCL_LAYERS", NULL);
    /* The ICD loader is loading this library now, and the core's constructor has run first. */
    if (!constructed)
        return UR_RESULT_SUCCESS;
    return ur_link.loader->decline(
        UR_RESULT_ERROR_INVALID_OPERATION,
        "too late to capture OpenCL: the driver %s is already loaded, and layers are read only "
        "once; call urEnableCapture before the first OpenCL call, or use urlast run",
        search.path);
}

ur_result_t capture_prepare_launch(void)
{
    ur_result_t result = environment_add_own("OPENCL_LAYERS", NULL);

    return result == UR_RESULT_SUCCESS ? environment_preload_hook() : result;
}

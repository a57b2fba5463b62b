#include "capture.h"

#include "common/environment.h"
#include "common/library.h"
#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROBE_MILLISECONDS = 5000 };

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

ur_result_t capture_enable(void)
{
    struct search search;

    if (driver_is_layered())
        return UR_RESULT_SUCCESS;
    if (!find_loaded_driver(&search))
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

static _Noreturn void answer_probe(int output)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    int nowhere = open("/dev/null", O_RDWR);

    output = fcntl(output, F_DUPFD, STDERR_FILENO + 1);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
    unsetenv("OPENCL_LAYERS");
    driver_probing = true;

    bool none = driver_start(true) == UR_RESULT_SUCCESS && driver_platforms(platforms) == 0;

    _exit(write(output, &none, sizeof none) < 0);
}

/* A driver can be listed and still offer nothing, so the ICD loader is asked. That is done in a
 * child, since drivers start threads, install signal handlers and sometimes crash or hang. */
static bool loader_finds_no_platform(void)
{
    struct search search;
    int ends[2];
    bool none = false;

    if (find_loaded_driver(&search) || pipe2(ends, O_CLOEXEC) != 0)
        return false;

    pid_t child = fork();

    if (child == 0)
        answer_probe(ends[1]);
    close(ends[1]);
    if (child > 0) {
        struct pollfd answer = {.fd = ends[0], .events = POLLIN};

        if (TEMP_FAILURE_RETRY(poll(&answer, 1, PROBE_MILLISECONDS)) <= 0)
            kill(child, SIGKILL);
        else if (read(ends[0], &none, sizeof none) != sizeof none)
            none = false;
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    close(ends[0]);
    return none;
}

ur_result_t capture_prepare_launch(void)
{
    ur_result_t result = environment_add_own("OPENCL_LAYERS", NULL);

    if (result != UR_RESULT_SUCCESS || !loader_finds_no_platform())
        return result;
    result = environment_add_own("LD_PRELOAD", "opencl-no-platform.so");
    /* gcc's AddressSanitizer would refuse to start behind a preloaded library. */
    return result != UR_RESULT_SUCCESS
               ? result
               : environment_add("ASAN_OPTIONS", "verify_asan_link_order=0");
}

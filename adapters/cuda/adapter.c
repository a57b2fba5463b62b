/* The cuda adapter: the driver API, the runtime API, NVRTC and nvJitLink. */
#include "common/environment.h"
#include "cuda/cuda.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#define INJECTION_VARIABLE "CUDA_INJECTION64_PATH"

enum { STUB_LIBRARY = 34, INSUFFICIENT_DRIVER = 35, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { NVRTC_INVALID_PROGRAM = 4 };

struct library cuda_driver = LIBRARY("libcuda.so.1");

static ur_platform_handle_t platform(void)
{
    return report_static_platform("CUDA");
}

/* The runtime closes a driver that it cannot use, so this may have to open it again. */
static void explain_driver_in_use(struct report *report)
{
    void *driver = dlopen(cuda_driver.files[0], RTLD_LAZY | RTLD_LOCAL);
    struct link_map *object;
    int version;

    if (!driver || dlinfo(driver, RTLD_DI_LINKMAP, &object) != 0) {
        report_finding(report, "the driver does not load: %s", dlerror());
        return;
    }

    int (*get_version)(int *) = library_lookup(driver, "cuDriverGetVersion");

    if (get_version && get_version(&version) == 0 && version > 0)
        report_finding(report, "%s is for CUDA %d.%d", object->l_name, version / 1000,
                       version % 1000 / 10);
    else
        report_finding(report, "it was loaded from %s", object->l_name);
    dlclose(driver);
}

static void explain_device_call(struct report *report)
{
    driver_log_explain(report);
    switch (report->failure.native) {
    case STUB_LIBRARY:
    case INSUFFICIENT_DRIVER:
        explain_driver_in_use(report);
        break;
    case NO_DEVICE:
        report_device_file(report, "/dev/nvidiactl");
        report_variable(report, "CUDA_VISIBLE_DEVICES");
        break;
    case INVALID_DEVICE:
        report_variable(report, "CUDA_VISIBLE_DEVICES");
    }
}

static void explain(struct report *report)
{
    report->failure.platform = platform();
    switch (report->failure.code_set - cuda_code_sets) {
    case SET_NVRTC:
        if (report->failure.native != NVRTC_INVALID_PROGRAM)
            report_build_log(report, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
        break;
    case SET_NVJITLINK:
        report_build_log(report, "nvJitLinkGetErrorLogSize", "nvJitLinkGetErrorLog");
        break;
    default:
        explain_device_call(report);
    }
}

static void plan(const char *name, struct hook_plan *plan)
{
    static const char *const bypassed[] = {/* These return no status. */
                                           "cudaGetErrorName", "cudaGetErrorString",
                                           "cudaCreateChannelDesc", "nvrtcGetErrorString",
                                           /* This returns that of an optional step. */
                                           "nvrtcGetPCHCreateStatus", NULL};

    /* A runtime that is linked statically shows itself only by its first call to the driver. */
    if (capture_code_set(name) == &cuda_code_sets[SET_DRIVER])
        driver_log_listen();
    plan->bypassed = capture_lists(bypassed, name) || driver_is_lookup(name);
}

const struct backend backend = {.shapes = cuda_shapes, .plan = plan, .explain = explain};

static ur_result_t discover(void)
{
    platform();
    return UR_RESULT_SUCCESS;
}

static ur_result_t probe(void)
{
    ur_result_t result = library_open(&cuda_driver);

    if (result != UR_RESULT_SUCCESS)
        return result;

    int (*init)(unsigned) = library_symbol(&cuda_driver, "cuInit");

    if (!init)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED, "libcuda.so.1 has no cuInit");

    int code = init(0);

    return code == 0 ? UR_RESULT_SUCCESS : report_decline("cuInit", code);
}

static ur_result_t enable_capture(void)
{
    ur_result_t result = capture_enable();

    platform();
    /* Where functions cannot be hooked, the log is all there is, and nothing tells of a later load.
     */
    if (result != UR_RESULT_SUCCESS && library_open(&cuda_driver) != UR_RESULT_SUCCESS)
        return result;
    return driver_log_listen() ? UR_RESULT_SUCCESS : result;
}

static ur_result_t prepare_launch(void)
{
    ur_result_t result = environment_preload_hook();

    /* The variable holds one library, and a profiler that is already there keeps it. */
    if (result != UR_RESULT_SUCCESS || getenv(INJECTION_VARIABLE))
        return result;
    return environment_add_own(INJECTION_VARIABLE, NULL);
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "cuda",
    .summary = "NVIDIA CUDA: the driver, the runtime, NVRTC and nvJitLink",
    .link = &ur_link,
    .code_sets = cuda_code_sets,
    .code_set_count = SET_COUNT,
    .discover = discover,
    .probe = probe,
    .enable_capture = enable_capture,
    .prepare_launch = prepare_launch,
    .check_failed = report_check,
};

UR_DEFINE_ADAPTER(ops);

/* The driver calls this inside cuInit. It reaches programs that the preloaded library does not. */
URLAST_API int InitializeInjection(void);
int InitializeInjection(void)
{
    if (urAttachAdapter(&ops) == UR_RESULT_SUCCESS)
        driver_log_listen();
    return 1;
}

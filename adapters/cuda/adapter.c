/* The cuda adapter: the driver API, the runtime API, NVRTC and nvJitLink. */
#include "base/text.h"
#include "cuda/cuda.h"
#include "elf/loaded.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { STUB_LIBRARY = 34, INSUFFICIENT_DRIVER = 35, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { NVRTC_INVALID_PROGRAM = 4 };

static struct library cuda_driver = LIBRARY(CUDA_DRIVER);

static ur_platform_handle_t platform(void)
{
    return report_static_platform("CUDA");
}

static bool tell_loaded_driver(struct text *text)
{
    int (*get_version)(int *) = capture_function(CUDA_DRIVER, "cuDriverGetVersion");
    struct image driver;
    int version;

    if (!loaded_find_library(&driver, CUDA_DRIVER))
        return false;
    if (get_version && get_version(&version) == 0 && version > 0)
        text_append_format(text, "%s is for CUDA %d.%d", driver.path, version / 1000,
                           version % 1000 / 10);
    else
        text_append_format(text, "it was loaded from %s", driver.path);
    return true;
}

/* The runtime closes a driver that it cannot use, so this may have to open it again. */
static void tell_driver(struct text *text)
{
    if (tell_loaded_driver(text))
        return;

    void *driver = dlopen(CUDA_DRIVER, RTLD_LAZY | RTLD_LOCAL);

    if (!driver) {
        text_append_format(text, "the driver does not load: %s", dlerror());
        return;
    }
    tell_loaded_driver(text);
    dlclose(driver);
}

/* The runtime tries the driver once, and so does this. A later failure may be on a thread that a
 * constructor is waiting for, where dlopen would never return. */
static void explain_driver_in_use(struct report *report)
{
    static char *_Atomic known;
    struct text text;

    text_start(&text, MESSAGE_LIMIT);
    if (!known) {
        tell_driver(&text);

        char *copy = strdup(text.data);

        if (!atomic_compare_exchange_strong(&known, &(char *){NULL}, copy))
            free(copy);
    }
    if (known || text.length)
        report_finding(report, "%s", known ? known : text.data);
    text_free(&text);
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

static void plan(const struct hook_slot *slot, struct hook_plan *plan)
{
    static const char *const bypassed[] = {/* These return no status. */
                                           "cudaGetErrorName", "cudaGetErrorString",
                                           "cudaCreateChannelDesc", "nvrtcGetErrorString",
                                           /* This returns that of an optional step. */
                                           "nvrtcGetPCHCreateStatus",
                                           /* This leads to the driver's private tables. */
                                           "cuGetExportTable", NULL};

    if (capture_code_set(slot->name) == &cuda_code_sets[SET_DRIVER])
        driver_log_listen();
    if (strcmp(slot->name, "cuInit") == 0)
        static_runtime_driver_reached();
    if (capture_lists(bypassed, slot->name))
        plan->replacement = slot->target;
}

static bool finish(const struct hook_call *call, const struct arguments *arguments, int code)
{
    (void)arguments;
    if (capture_code_set(call->slot->name) != &cuda_code_sets[SET_DRIVER])
        return true;
    static_runtime_driver_reached();
    return !static_runtime_handles(call->slot->name, code, call->caller);
}

static const struct hook_library libraries[] = {
    {"libcuda", {"cu"}},
    {"libcudart", {"cuda", "__cudaLaunch"}},
    {"libnvrtc", {"nvrtc"}},
    {"libnvJitLink", {"nvJitLink", "__nvJitLink"}},
    {0},
};

static const struct address_lookup lookups[] = {
    {"cuGetProcAddress", 0, 1, true},
    {"cudaGetDriverEntryPoint", 0, 1, false},
    {"cudaGetDriverEntryPointByVersion", 0, 1, false},
    {0},
};

const struct backend backend = {.libraries = libraries,
                                .lookups = lookups,
                                .shapes = cuda_shapes,
                                .plan = plan,
                                .finish = finish,
                                .notice = static_runtime_notice,
                                .explain = explain};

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
    /* The log also shows the failures of addresses that the program took before now. */
    if (!urlast_hook_is_starting())
        driver_log_listen();
    return result;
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
    .prepare_launch = capture_prepare_launch,
    .check_failed = report_check,
};

UR_DEFINE_ADAPTER(ops);

/* The driver calls this inside cuInit if the user names the adapter in CUDA_INJECTION64_PATH. */
URLAST_API int InitializeInjection(void);
int InitializeInjection(void)
{
    if (urAttachAdapter(&ops) == UR_RESULT_SUCCESS)
        driver_log_listen();
    return 1;
}

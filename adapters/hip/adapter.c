/* The hip adapter: the runtime, hiprtc and Comgr. */
#include "hip/hip.h"

#include <string.h>

enum { NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { HIPRTC_INVALID_INPUT = 3, HIPRTC_INVALID_PROGRAM = 4, HIPRTC_COMPILATION = 6 };

static struct library runtime =
    LIBRARY("libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5");

static ur_platform_handle_t platform(void)
{
    return report_static_platform("HIP");
}

/* No runtime function is called here, since each may change what hipGetLastError returns. */
static void explain_runtime(struct report *report)
{
    /* With no GPU at all, HIP 5 says that device 0 is invalid. */
    if (report->failure.native != NO_DEVICE && report->failure.native != INVALID_DEVICE)
        return;
    report_device_file(report, "/dev/kfd");
    report_variable(report, "HIP_VISIBLE_DEVICES");
    report_variable(report, "ROCR_VISIBLE_DEVICES");
    report_variable(report, "CUDA_VISIBLE_DEVICES");
}

static void explain_hiprtc(struct report *report)
{
    int64_t code = report->failure.native;

    if (code == HIPRTC_INVALID_INPUT || code == HIPRTC_INVALID_PROGRAM)
        return;
    report_build_log(report, "hiprtcGetProgramLogSize", "hiprtcGetProgramLog");
    if (code == HIPRTC_COMPILATION && (report->object || report->call) &&
        !(report->log && *report->log))
        report_finding(report,
                       "its log is empty, as happens with neither a GPU nor --offload-arch");
}

static void explain(struct report *report)
{
    report->failure.platform = platform();
    switch (report->failure.code_set - hip_code_sets) {
    case SET_HIPRTC:
        explain_hiprtc(report);
        break;
    case SET_COMGR:
        comgr_explain(report);
        break;
    default:
        explain_runtime(report);
    }
}

static void plan(const struct hook_slot *slot, struct hook_plan *plan)
{
    /* These return no status. */
    static const char *const bypassed[] = {"hipApiName",
                                           "hipCreateChannelDesc",
                                           "hipGetCmdName",
                                           "hipGetErrorName",
                                           "hipGetErrorString",
                                           "hipGetStreamDeviceId",
                                           "hipKernelNameRef",
                                           "hipKernelNameRefByPtr",
                                           "hiprtcGetErrorString",
                                           "amd_comgr_get_version",
                                           NULL};

    /* Nor do the profilers' entry points, which the public header leaves out. */
    if (capture_lists(bypassed, slot->name) || strstr(slot->name, "ActivityCallback") ||
        strstr(slot->name, "TracerCallback"))
        plan->replacement = slot->target;
}

static const struct hook_library libraries[] = {
    /* HIP 5 has hiprtc inside, and its two extended launches have C++ linkage. */
    {"libamdhip64", {"hip", "hiprtc", "_Z24hip"}},
    {"libhiprtc", {"hiprtc"}},
    {"libamd_comgr", {"amd_comgr_"}},
    {0},
};

static const struct address_lookup lookups[] = {
    {"hipGetProcAddress", 0, 1, false}, {"hipGetDriverEntryPoint", 0, 1, false}, {0}};

const struct backend backend = {.libraries = libraries,
                                .lookups = lookups,
                                .shapes = hip_shapes,
                                .plan = plan,
                                .explain = explain};

static ur_result_t discover(void)
{
    platform();
    return UR_RESULT_SUCCESS;
}

static ur_result_t probe(void)
{
    ur_result_t result = library_open(&runtime);

    if (result != UR_RESULT_SUCCESS)
        return result;

    int (*count_devices)(int *) = library_symbol(&runtime, "hipGetDeviceCount");

    if (!count_devices)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED,
                                       "libamdhip64 has no hipGetDeviceCount");

    int count, code = count_devices(&count);

    return code == 0 ? UR_RESULT_SUCCESS : report_decline("hipGetDeviceCount", code);
}

static ur_result_t enable_capture(void)
{
    platform();
    return capture_enable();
}

static const ur_adapter_ops_t ops = {
    .abi = UR_ADAPTER_ABI,
    .size = sizeof ops,
    .name = "hip",
    .summary = "AMD HIP: the runtime, hiprtc and Comgr",
    .link = &ur_link,
    .code_sets = hip_code_sets,
    .code_set_count = SET_COUNT,
    .discover = discover,
    .probe = probe,
    .enable_capture = enable_capture,
    .prepare_launch = capture_prepare_launch,
    .check_failed = report_check,
};

UR_DEFINE_ADAPTER(ops);

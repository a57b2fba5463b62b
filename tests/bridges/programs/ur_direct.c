/* Calls Intel's runtime directly: makes a kernel, and launches it with its argument unset. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <ur_api.h>
#include <urlast/urlast.h>

static const char source[] = "kernel void fill(global int *cells) { cells[0] = 1; }";

static void report(const char *call, ur_result_t returned, ur_platform_handle_t platform)
{
    const char *message;
    ur_result_t result = urGetLastResult(platform, &message);

    printf("%s returned %d; urlast: %s: %s\n", call, returned, urGetResultName(result), message);
}

int main(void)
{
    ur_adapter_handle_t bridge, intel;
    ur_platform_handle_t platform;
    ur_device_handle_t device;
    ur_context_handle_t context;
    ur_queue_handle_t queue;
    ur_program_handle_t program;
    ur_kernel_handle_t kernel;
    ur_native_handle_t native;
    const char *text = source;
    const size_t one = 1, zero = 0;

    if (urFindAdapter("ur", &bridge) || urGetPlatforms(bridge, 1, &platform, NULL) ||
        urSetAdapterOption(bridge, "log", "debug") ||
        urPlatformGetInfo(platform, UR_PLATFORM_INFO_ADAPTER, sizeof intel, &intel, NULL) ||
        urDeviceGet(platform, UR_DEVICE_TYPE_ALL, 1, &device, NULL) ||
        urContextCreate(1, &device, NULL, &context) ||
        urQueueCreate(context, device, NULL, &queue) || urContextGetNativeHandle(context, &native))
        return 2;
    native =
        (ur_native_handle_t)clCreateProgramWithSource((cl_context)native, 1, &text, NULL, NULL);
    if (urProgramCreateWithNativeHandle(native, context, NULL, &program) ||
        urProgramBuild(context, program, NULL))
        return 3;

    ur_result_t result = urKernelCreate(program, "fill", &kernel);

    if (result == UR_RESULT_SUCCESS)
        report("launch",
               urEnqueueKernelLaunch(queue, kernel, 1, &zero, &one, NULL, 0, NULL, 0, NULL, NULL),
               platform);
    else
        report("urKernelCreate", result, platform);
    return 0;
}

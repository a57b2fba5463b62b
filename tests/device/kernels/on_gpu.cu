/* Runs the portable kernels on a CUDA device, and prints what came back. */
#include "packed.cl"
#include "portable.cl"

#include <stdlib.h>
#include <urlast/device.h>
#include <urlast/device/itt.h>

static __global__ void flood(ur_device_log_t *out)
{
    __itt_offload_wi_start_wrapper();
    UR_DEVICE_LOG(out, "line %u", blockIdx.x * blockDim.x + threadIdx.x);
}

static void print_line(ur_logger_level_t, const char *message, void *)
{
    printf("captured: %s\n", message);
}

static void ignore_line(ur_logger_level_t, const char *, void *)
{
}

static void drain(ur_device_log_t *buffer, size_t size, ur_logger_callback_t callback)
{
    const ur_device_sinks_t sinks = {callback, NULL, NULL};
    ur_adapter_handle_t adapter;
    ur_platform_handle_t platform = NULL;
    ur_device_counts_t counts;
    const char *message;

    printf("launch: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    urFindAdapter("cuda", &adapter);
    urGetPlatforms(adapter, 1, &platform, NULL);
    urDrainDeviceLog(platform, buffer, size, &sinks, &counts);
    urGetLastResult(platform, &message);
    printf("lines: %llu\nlast: %s\n", (unsigned long long)(counts.lines + counts.dropped_lines),
           message);
}

int main(void)
{
    const size_t size = 1 << 20;
    ur_device_log_t *buffer;
    cudaError_t status = cudaMallocManaged(&buffer, size);

    if (status != cudaSuccess) {
        fprintf(stderr, "no CUDA device: %s\n", cudaGetErrorString(status));
        return EXIT_FAILURE;
    }
    urInitDeviceLog(buffer, size);
    packed<<<1, 1>>>('a', 1.5F, -2, 5000000000L, -3);
    portable<<<1, 1>>>(buffer, 7, 0.25F);
    drain(buffer, size, print_line);
    flood<<<10000, 100>>>(buffer);
    drain(buffer, size, ignore_line);
    return EXIT_SUCCESS;
}

/* Uses each kind of thing that the layer keeps, and leaks what its argument names: "nothing",
 * "objects", or "waiters" for the event of a command whose user event failed. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <string.h>

static cl_device_id device;

static void use_objects(bool leak)
{
    const char *source = "kernel void idle(int unset) {}";
    const cl_device_partition_property single[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 4096, NULL, NULL);
    char *block = clSVMAlloc(context, 0, 4096, 0);
    cl_device_id part;
    cl_event event;

    clCreateSubDevices(device, single, 1, &part, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "idle", NULL);
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0, NULL, &event, NULL);

    /* These fail, so that the explanations have the handles too. */
    clEnqueueSVMMemcpy(queue, CL_TRUE, block, block + 1, 8, 0, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
    clFinish(queue);
    if (leak)
        return;
    clSVMFree(context, block);
    clReleaseEvent(event);
    clReleaseKernel(kernel);
    clReleaseDevice(part);
    clReleaseMemObject(buffer);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

/* The queue stays reachable and is never waited for, so the layer still holds the event at exit. */
static void fail_command(bool leak)
{
    static cl_command_queue volatile queue;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

    cl_event gate = clCreateUserEvent(context, NULL), event;

    clEnqueueMarkerWithWaitList(queue, 1, &gate, &event);
    clSetUserEventStatus(gate, -1);
    clReleaseEvent(gate);
    if (!leak)
        clReleaseEvent(event);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;

    if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    use_objects(strcmp(argv[1], "objects") == 0);
    fail_command(strcmp(argv[1], "waiters") == 0);
    return 0;
}

/* The main job, on OpenCL: two calls fail, and the program's own platform handle says why. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <urlast/opencl.h>

static void explain(cl_platform_id platform, cl_int code)
{
    const char *message;
    ur_result_t result = urGetLastResult((ur_platform_handle_t)platform, &message);

    printf("before: %d\nafter:  %s\n        %s\n", code, urGetResultName(result), message);
}

int main(void)
{
    const char *source = "kernel void clear_plane(global float *plane) { plane[0] = BLACK; }";
    const size_t global = 4099, local = 96;
    ur_adapter_handle_t opencl;
    cl_platform_id platform;
    cl_device_id device;

    if (urFindAdapter("opencl", &opencl) || urEnableCapture(opencl)) {
        fprintf(stderr, "%s\n", urGetLoaderError());
        return 1;
    }
    if (UR_CHECK_CL(clGetPlatformIDs(1, &platform, NULL)) ||
        UR_CHECK_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))) {
        urPrintLastResult("no device");
        return 1;
    }

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem plane = clCreateBuffer(context, CL_MEM_READ_WRITE, global * sizeof(float), NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    explain(platform, clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    clBuildProgram(program, 1, &device, "-DBLACK=0", NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "clear_plane", NULL);

    clSetKernelArg(kernel, 0, sizeof plane, &plane);
    explain(platform,
            clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(plane);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}

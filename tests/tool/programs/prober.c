/* An OpenCL program that does what each argument says: "gpu" and "cpu" ask the first platform for
 * such a device, a number makes a buffer of that size, and "read" reads the last buffer. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device = NULL;
    cl_context context = NULL;
    cl_mem buffer = NULL;
    cl_event event;
    char bytes[8];

    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS)
        return EXIT_FAILURE;
    for (int i = 1; i < argc; i++) {
        size_t size = strtoul(argv[i], NULL, 10);

        if (size && !context)
            context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        if (size)
            buffer = clCreateBuffer(context, 0, size, NULL, NULL);
        else if (strcmp(argv[i], "read") == 0)
            clEnqueueReadBuffer(clCreateCommandQueueWithProperties(context, device, NULL, NULL),
                                buffer, CL_TRUE, sizeof bytes, sizeof bytes, bytes, 0, NULL,
                                &event);
        else
            clGetDeviceIDs(platform,
                           strcmp(argv[i], "gpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1,
                           &device, NULL);
    }
    return EXIT_SUCCESS;
}

/* An OpenCL program that knows nothing of urlast. It makes as many buffers as its first argument
 * says, of the size that its second says, and minds every result but the releases'. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int code = clGetPlatformIDs(1, &platform, NULL);
    long made = 0;

    if (argc != 3 || code != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return EXIT_FAILURE;

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    size_t size = strtoul(argv[2], NULL, 10);

    if (!context)
        return EXIT_FAILURE;
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        cl_int last;
        cl_mem buffer = clCreateBuffer(context, 0, size, NULL, &last); /* mark: buffer */

        made += buffer != NULL;
        if (buffer)
            clReleaseMemObject(buffer);
        else
            code = last;
    }
    printf(code ? "made %ld, error %d\n" : "made %ld\n", made, code);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}

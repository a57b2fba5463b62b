/* A program that knows nothing of urlast, and makes one mistake. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform = NULL;
    cl_int found = clGetPlatformIDs(1, &platform, NULL);

    printf("%d %d\n", found,
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &(cl_uint){0}));
    return 0;
}

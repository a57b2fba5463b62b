/* Opens each ICD loader that is named and makes a call fail through it. A name that begins with '-'
 * is closed again before the next is opened. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define CALL(name) ((__typeof__(name) *)dlsym(loader, #name))

static cl_int fail_through(void *loader, size_t size)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int code;

    CALL(clGetPlatformIDs)(1, &platform, NULL);
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);

    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);

    CALL(clCreateBuffer)(context, 0, size, NULL, &code);
    CALL(clReleaseContext)(context);
    return code;
}

int main(int count, char **files)
{
    for (int i = 1; i < count; i++) {
        void *loader = dlopen(files[i] + (*files[i] == '-'), RTLD_NOW);

        printf("%d\n", fail_through(loader, ((size_t)1 << 60) + (size_t)i));
        if (*files[i] == '-')
            dlclose(loader);
    }
    return 0;
}

/* The layer's cost on PoCL. A copy of the ICD loader's file, loaded with no layer and under a name
 * that the symbol hook does not know, gives the bare calls on the same objects. */
#define CL_TARGET_OPENCL_VERSION 300
#include "bench/harness.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <urlast/opencl.h>

enum { MANY = 10000, THREADS = 2 };

static const char source[] =
    "kernel void scale(global float *values, float factor, int count) { *values *= factor; }";

struct api {
    __typeof__(clSetKernelArg) *set_argument;
    __typeof__(clGetDeviceInfo) *ask_device;
    __typeof__(clCreateUserEvent) *create_event;
    __typeof__(clReleaseEvent) *release_event;
    __typeof__(clEnqueueNDRangeKernel) *launch;
    __typeof__(clEnqueueReadBuffer) *read;
};

static struct api bare, layered;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static cl_kernel ready, kernels[THREADS * MANY];
static size_t kernels_in_use = 1;

static void need(bool done, const char *what)
{
    if (!done) {
        fprintf(stderr, "cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static struct api bind(void *loader)
{
    return (struct api){
        dlsym(loader, "clSetKernelArg"),         dlsym(loader, "clGetDeviceInfo"),
        dlsym(loader, "clCreateUserEvent"),      dlsym(loader, "clReleaseEvent"),
        dlsym(loader, "clEnqueueNDRangeKernel"), dlsym(loader, "clEnqueueReadBuffer")};
}

static void *open_second_loader(void)
{
    Dl_info place;
    char path[64];

    need(dladdr((void *)layered.set_argument, &place), "find the ICD loader");

    int original = open(place.dli_fname, O_RDONLY), copy = memfd_create("loader", 0);
    ssize_t size = sendfile(copy, original, NULL, 1 << 30);
    char *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, copy, 0);

    need(size > 0 && bytes != MAP_FAILED, "copy the ICD loader");

    char *soname = memmem(bytes, (size_t)size, "libOpenCL.so.1", sizeof "libOpenCL.so.1");

    need(soname, "find the ICD loader's soname");
    memcpy(soname, "libBareCL.so.1", sizeof "libBareCL.so.1");
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
    return dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
}

/* Two threads must not set the arguments of one kernel. */
static cl_kernel *own_kernels(void)
{
    static _Atomic size_t threads;

    return kernels + threads++ % THREADS * MANY;
}

static void set_arguments(size_t count, const void *argument)
{
    __typeof__(clSetKernelArg) *set = ((const struct api *)argument)->set_argument;
    cl_kernel *own = own_kernels();
    const float factor = 2;

    for (size_t turn = 0, i = 0, end = kernels_in_use; turn < count; turn++) {
        BENCH_USE(set(own[i], 1, sizeof factor, &factor));
        if (++i == end)
            i = 0;
    }
}

#define API ((const struct api *)argument)
#define ASK_DEVICE API->ask_device(device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &(cl_uint){0}, NULL)

BENCH_LOOP(set_buffer, BENCH_USE(API->set_argument(ready, 0, sizeof buffer, &buffer)))
BENCH_LOOP(ask_device, BENCH_USE(ASK_DEVICE))
BENCH_LOOP(ask_device_checked, BENCH_USE(UR_CHECK_CL(ASK_DEVICE)))
BENCH_LOOP(make_event, API->release_event(API->create_event(context, NULL)))
BENCH_LOOP(read_past_end, API->read(queue, buffer, CL_TRUE, 60, 8, &(char[8]){0}, 0, NULL, NULL))
BENCH_LOOP(launch_badly,
           API->launch(queue, ready, 1, NULL, &(size_t){10}, &(size_t){3}, 0, NULL, NULL))

static void launch(size_t count, const void *argument)
{
    for (size_t turn = 0; turn < count; turn++)
        API->launch(queue, ready, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    clFinish(queue);
}

static cl_program set_up(void)
{
    ur_adapter_handle_t adapter;
    cl_platform_id platform;

    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    need(urFindAdapter("opencl", &adapter) == 0 && urEnableCapture(adapter) == 0, "enable capture");
    need(clGetPlatformIDs(1, &platform, NULL) == 0, "find PoCL");
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    buffer = clCreateBuffer(context, 0, 64, NULL, NULL);

    cl_program program =
        clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, NULL);

    need(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == 0, "build the program");
    ready = clCreateKernel(program, "scale", NULL);
    clSetKernelArg(ready, 0, sizeof buffer, &buffer);
    clSetKernelArg(ready, 1, sizeof(float), &(float){1});
    clSetKernelArg(ready, 2, sizeof(int), &(int){1});
    layered = bind(dlopen("libOpenCL.so.1", RTLD_NOW));
    unsetenv("OPENCL_LAYERS");
    bare = bind(open_second_loader());

    uint32_t failures;
    uint64_t mark = urMarkHistory();

    bare.release_event(NULL);
    urGetHistory(mark, 0, NULL, &failures);
    need(failures == 0, "keep the second loader from being watched");
    return program;
}

static void compare(const char *title, void (*loop)(size_t, const void *), unsigned threads,
                    double most)
{
    BENCH(title, {"through the layer", loop, &layered, .threads = threads},
          {"bare", loop, &bare, .threads = threads, .slower_by_at_most = most});
}

int main(void)
{
    cl_program program = set_up();

    /* Two of each kernel's three arguments stay unset. */
    for (size_t i = 0; i < THREADS; i++)
        kernels[i * MANY] = clCreateKernel(program, "scale", NULL);
    compare("clSetKernelArg, 1 kernel", set_arguments, 1, 1.4);
    compare("clSetKernelArg, a buffer", set_buffer, 1, 1.4);
    compare("clSetKernelArg, 2 threads", set_arguments, THREADS, 1.4);
    for (size_t i = 0; i < THREADS * MANY; i++)
        if (!kernels[i])
            kernels[i] = clCreateKernel(program, "scale", NULL);
    compare("clSetKernelArg, 1 of 20,000 live kernels", set_arguments, 1, 1.4);
    kernels_in_use = MANY;
    compare("clSetKernelArg, 10,000 kernels in turn", set_arguments, 1, 1.4);
    compare("clSetKernelArg, 10,000 kernels in turn on each of 2 threads", set_arguments, THREADS,
            1.4);
    compare("clGetDeviceInfo", ask_device, 1, 1.6);
    compare("clGetDeviceInfo, 2 threads", ask_device, THREADS, 1.6);
    BENCH("clGetDeviceInfo in UR_CHECK_CL", {"checked", ask_device_checked, &bare},
          {"bare", ask_device, &bare});
    compare("creating and releasing a user event", make_event, 1, 0);
    compare("clEnqueueNDRangeKernel", launch, 1, 0);
    compare("a failing clEnqueueReadBuffer, explained", read_past_end, 1, 0);
    compare("a failing clEnqueueNDRangeKernel, explained", launch_badly, 1, 0);
    return 0;
}

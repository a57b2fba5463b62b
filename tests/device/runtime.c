#include "runtime.h"

#include <stdlib.h>
#include <string.h>
#include <urlast/device/itt.h>

const char *runtime_options = "-Werror";

void runtime_require(bool holds, const char *what)
{
    if (holds)
        return;
    urPrintLastResult(what);
    exit(EXIT_FAILURE);
}

const struct runtime *runtime(void)
{
    static struct runtime only;

    if (only.queue)
        return &only;
    clGetPlatformIDs(1, &only.platform, NULL);
    clGetDeviceIDs(only.platform, CL_DEVICE_TYPE_ALL, 1, &only.device, NULL);
    runtime_require(only.device, "no OpenCL device");
    only.context = clCreateContext(NULL, 1, &only.device, NULL, NULL, NULL);
    only.queue = clCreateCommandQueue(only.context, only.device, 0, NULL);
    only.spirv = getenv("DEVICE_SPIRV");
    runtime_require(only.queue, "no queue");
    return &only;
}

ur_opencl_log_t *runtime_log(size_t size)
{
    ur_opencl_log_t *log;

    runtime_require(!urCreateOpenCLLog(runtime()->queue, size, &log), "no log");
    return log;
}

/* The contents last until the next call. */
static const char *load(const char *folder, const char *name, const char *suffix, size_t *size)
{
    static char contents[1 << 20];
    char path[4096];

    snprintf(path, sizeof path, "%s/%s%s", folder, name, suffix);

    FILE *file = fopen(path, "r");

    runtime_require(file, path);
    *size = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return contents;
}

static cl_program from_source(struct build build)
{
    size_t sizes[2] = {0};
    const char *texts[] = {build.itt ? urGetIttSource() : urGetDeviceSource(),
                           load("tests/device/kernels", build.program, ".cl", &sizes[1])};

    return clCreateProgramWithSource(runtime()->context, 2, texts, sizes, NULL);
}

static cl_program from_spirv(struct build build)
{
    size_t size;
    const char *suffix = build.itt == ITT_COLLECTOR ? ".collector.spv" : ".stubs.spv";
    const char *module = load(runtime()->spirv, build.program, suffix, &size);
    cl_program program = clCreateProgramWithIL(runtime()->context, module, size, NULL);

    if (build.switched_on)
        runtime_require(!clSetProgramSpecializationConstant(program, UR_ITT_SPEC_CONSTANT, 1, "\1"),
                        "cannot switch ITT on");
    return program;
}

static const char *source_options(struct build build)
{
    static char options[256];

    snprintf(options, sizeof options, "%s %s", runtime_options,
             urGetIttBuildOptions(build.collect_into));
    /* By default the annotations are on with the collector, and off without. */
    if (build.switched_on != (build.itt == ITT_COLLECTOR))
        sprintf(strchr(options, '\0'), " -DUR_ITT_ENABLED=%d", build.switched_on);
    return options;
}

cl_program runtime_build(struct build build)
{
    static char messages[1 << 16];
    cl_program program = runtime()->spirv ? from_spirv(build) : from_source(build);
    cl_int status =
        clBuildProgram(program, 0, NULL, runtime()->spirv ? "" : source_options(build), NULL, NULL);

    clGetProgramBuildInfo(program, runtime()->device, CL_PROGRAM_BUILD_LOG, sizeof messages,
                          messages, NULL);
    runtime_require(status == CL_SUCCESS, messages);
    return program;
}

cl_kernel runtime_kernel(cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);

    runtime_require(kernel, name);
    return kernel;
}

cl_mem runtime_give_buffer(cl_kernel kernel, size_t size)
{
    void *zeros = calloc(1, size);
    cl_mem buffer = clCreateBuffer(runtime()->context, CL_MEM_COPY_HOST_PTR, size, zeros, NULL);

    free(zeros);
    runtime_require(buffer && !clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "no buffer");
    return buffer;
}

void runtime_launch(cl_kernel kernel, size_t items, size_t group_size)
{
    runtime_require(!clEnqueueNDRangeKernel(runtime()->queue, kernel, 1, NULL, &items, &group_size,
                                            0, NULL, NULL),
                    "cannot launch");
}

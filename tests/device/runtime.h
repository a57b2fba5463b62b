/* The first OpenCL device, for the tests and the benchmark. A failure ends the process.
 *
 * Programs are tests/device/kernels/NAME.cl, built from source, or from the SPIR-V in the folder
 * that DEVICE_SPIRV names. */
#ifndef TESTS_DEVICE_RUNTIME_H
#define TESTS_DEVICE_RUNTIME_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <urlast/device.h>

struct runtime {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    const char *spirv; /* NULL for builds from source */
};

/* Starts OpenCL on first use. */
const struct runtime *runtime(void);
void runtime_require(bool holds, const char *what);
ur_opencl_log_t *runtime_log(size_t size);

enum itt { ITT_NONE, ITT_STUBS, ITT_COLLECTOR };

struct build {
    const char *program;
    enum itt itt;
    bool switched_on;
    ur_opencl_log_t *collect_into;
};

/* Added to each build from source. */
extern const char *runtime_options;

cl_program runtime_build(struct build build);
cl_kernel runtime_kernel(cl_program program, const char *name);
/* Returns a zeroed buffer, which is now the kernel's first argument. */
cl_mem runtime_give_buffer(cl_kernel kernel, size_t size);
/* Does not wait. */
void runtime_launch(cl_kernel kernel, size_t items, size_t group_size);

#endif

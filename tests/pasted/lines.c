/* urlast explain, on lines as programs print them. */
#include "support/suite.h"
#include "support/system.h"

#include <dlfcn.h>
#include <stdlib.h>

#define URLAST build_path("bin/urlast")
/* Leaves the names of the codes, each followed by a space. */
#define NAMES "sed -n 's/^[a-z][^:]*: \\([^ ]*\\) (.*/\\1/p' | tr '\\n' ' '"

static const char *const lines[][2] = {
    {"clEnqueueNDRangeKernel failed: -54", "CL_INVALID_WORK_GROUP_SIZE "},
    {"CUDA error: an illegal memory access was encountered", "cudaErrorIllegalAddress "},
    {"LogicError: clCreateBuffer failed: INVALID_BUFFER_SIZE", "CL_INVALID_BUFFER_SIZE "},
    {"OpenCL error CL_OUT_OF_RESOURCES (-5) during call: clFinish(q)", "CL_OUT_OF_RESOURCES "},
    {"[Parsed_nlmeans_opencl_1 @ 0x55d] Failed to enqueue kernel: -54.",
     "CL_INVALID_WORK_GROUP_SIZE "},
    {"2027-01-02 12:30:05 demo.c:30: clSetKernelArg(k, -1, 4) returned -49",
     "CL_INVALID_ARG_INDEX "},
    {"clFinish(queue): \xe2\x88\x92"
     "36",
     "CL_INVALID_COMMAND_QUEUE "},
    {"\033[1;31mCL_INVALID_KERNEL\033[0m\r", "CL_INVALID_KERNEL "},
    {"clBuildProgram: -11 and then clCreateKernel failed with -45",
     "CL_BUILD_PROGRAM_FAILURE CL_INVALID_PROGRAM_EXECUTABLE "},
    {"assert(err == CL_SUCCESS) failed: -38", "CL_INVALID_MEM_OBJECT "},
    {"CUDA error at a.cu:35 code=2(cudaErrorMemoryAllocation) cudaMalloc(&p, 1)",
     "cudaErrorMemoryAllocation "},
    {"torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB (GPU 1)",
     "cudaErrorMemoryAllocation "},
    {"CUDA error 700 on device 1", "cudaErrorIllegalAddress "},
    {"cuInit returned 100", "CUDA_ERROR_NO_DEVICE "},
    {"NCCL error: unhandled cuda error", "ncclUnhandledCudaError "},
    {"cublasSgemm returned 13", "CUBLAS_STATUS_EXECUTION_FAILED "},
    {"nvrtc: error 6", "NVRTC_ERROR_COMPILATION "},
    {"HIP error: invalid device function", "hipErrorInvalidDeviceFunction "},
    {"Level Zero error 0x70000001", "ZE_RESULT_ERROR_DEVICE_LOST "},
    {"open model.bin: No such file or directory", "ENOENT "},
    {"OSError: [Errno 12] in main", "ENOMEM "},
};

TEST_EACH(line_gives_its_codes_and_no_other_however_it_is_passed, COUNT(lines))
{
    setenv("LINE", lines[_i][0], 1);
    ck_assert_str_eq(run("%s explain \"$LINE\" | " NAMES, URLAST).out, lines[_i][1]);
    ck_assert_str_eq(run("set -f; %s explain $LINE | " NAMES, URLAST).out, lines[_i][1]);
    ck_assert_str_eq(run("printf %%s \"$LINE\" | %s explain | " NAMES, URLAST).out, lines[_i][1]);
}

static const char *const codeless[] = {
    "Segmentation fault (core dumped)",
    "error at line 54 of 100",
    "CUDA 12.2 found 2 devices",
    "clFinish returned CL_SUCCESS",
    "offset -30 is not wanted",
    "the chip is out of memory",
    "it broke",
};

TEST_EACH(line_with_no_code_is_said_to_have_none, COUNT(codeless))
{
    setenv("LINE", codeless[_i], 1);

    struct outcome outcome =
        run("%s explain $LINE || echo \"$LINE\" | %s explain -", URLAST, URLAST);

    ck_assert_int_eq(outcome.status, 1);
    ck_assert_str_eq(outcome.out, "");
    ck_assert_uint_eq(count_of(outcome.err, "found no code in that text"), 2);
}

static char *explain(const char *line)
{
    return run("%s explain '%s'", URLAST, line).out;
}

TEST(named_call_gets_only_its_own_causes)
{
    char *reading = explain("clEnqueueReadBuffer failed: -30");

    assert_contains(reading, "from clEnqueueReadBuffer: offset plus size is past the end");
    assert_lacks(reading, "flags");
    assert_contains(explain("error -30 from clCreateBuffer"), "the flags are unknown");
    assert_contains(explain("clSetKernelExecInfo: -30"), ": an argument is wrong\n");
    assert_contains(explain("CHECK(cudaMemcpy(a, b, 4, cudaMemcpyHostToDevice)): invalid argument"),
                    "from cudaMemcpy: a pointer is NULL");
    assert_contains(explain("cudaGetLastError: invalid argument"), "or a launch beyond");
}

TEST(log_that_repeats_itself_is_answered_once)
{
    ck_assert_str_eq(run("(yes 'clFinish failed: -5' | head -n 500; printf 'a\\0b EPIPE') | "
                         "%s explain | " NAMES,
                         URLAST)
                         .out,
                     "CL_OUT_OF_RESOURCES EPIPE ");
}

/* cudaErrorInvalidSource has the message of a commoner code. */
TEST(message_of_the_real_cuda_runtime_gives_its_own_code_or_none)
{
    void *runtime = dlopen("libcudart.so", RTLD_NOW);
    size_t known = 0;

    if (!runtime)
        skip_test("the dynamic linker finds no libcudart.so");

    const char *(*name_of)(int) = (const char *(*)(int))dlsym(runtime, "cudaGetErrorName");
    const char *(*message_of)(int) = (const char *(*)(int))dlsym(runtime, "cudaGetErrorString");

    for (int code = 1; code < 1000; code++) {
        if (strncmp(name_of(code), "cuda", 4) != 0 ||
            strcmp(name_of(code), "cudaErrorInvalidSource") == 0)
            continue;
        setenv("LINE", format("RuntimeError: CUDA error: %s", message_of(code)), 1);

        const char *names = run("%s explain \"$LINE\" | " NAMES, URLAST).out;

        ck_assert_msg(!*names || strcmp(names, format("%s ", name_of(code))) == 0, "%s gave %s",
                      getenv("LINE"), names);
        known += *names != '\0';
    }
    ck_assert_uint_ge(known, 85);
}

/* NVIDIA's user-mode driver and runtime, with every GPU hidden. */
#include "backends/support.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <urlast/cuda.h>

#define INCLUDES \
    "-I" CUDA_TOOLKIT "/include -DNVJITLINK_NO_INLINE -include cuda.h -include " \
    "cuda_runtime_api.h -include nvrtc.h -include nvJitLink.h"

static const char *message(void)
{
    return last_record("cuda")->message;
}

TEST(codes_match_the_headers)
{
    assert_codes_match("cuda", "driver", INCLUDES, "CUDA_(SUCCESS|ERROR_[A-Z_]+)");
    assert_codes_match("cuda", "runtime", INCLUDES, "cudaSuccess|cudaError[A-Z][A-Za-z]+");
    assert_codes_match("cuda", "nvrtc", INCLUDES, "NVRTC_(SUCCESS|ERROR_[A-Z_]+)");
    assert_codes_match("cuda", "nvjitlink", INCLUDES, "NVJITLINK_(SUCCESS|ERROR_[A-Z_]+)");
}
END_TEST

TEST(names_match_the_libraries)
{
    const ur_adapter_description_t *cuda;

    assert_ok(urDescribeAdapter(adapter_named("cuda"), &cuda));

    const ur_code_set_t *driver = &cuda->code_sets[0], *runtime = &cuda->code_sets[1];
    const char *name;

    for (const ur_code_t *code = driver->codes; code < driver->codes + driver->count; code++) {
        ck_assert_msg(cuGetErrorName((CUresult)code->value, &name) == CUDA_SUCCESS, "%s",
                      code->name);
        ck_assert_str_eq(code->name, name);
    }
    for (const ur_code_t *code = runtime->codes; code < runtime->codes + runtime->count; code++)
        ck_assert_str_eq(code->name, cudaGetErrorName((cudaError_t)code->value));
}
END_TEST

TEST(table_of_calls_matches_the_headers)
{
    /* CUDA 13 has dropped cudaGetDriverEntryPoint. */
    ck_assert_uint_le(assert_table_matches(INCLUDES, "cuda"), 1);
}
END_TEST

TEST(probe_says_why_there_is_no_device)
{
    enable_capture("cuda");
    ck_assert_int_eq(urProbeBackend(adapter_named("cuda")), UR_RESULT_ERROR_DEVICE_NOT_FOUND);
    assert_contains(urGetLoaderError(), "cuInit: CUDA_ERROR_NO_DEVICE (100): no GPU was found");
    assert_contains(urGetLoaderError(), "CUDA_VISIBLE_DEVICES is \"-1\"");
    ck_assert_uint_eq(records_made(), 0);
}
END_TEST

/* The runtime writes to the driver's log only once it has opened the driver. */
static void start_runtime(void)
{
    ck_assert_int_eq(cudaFree(NULL), cudaErrorNoDevice);
}

TEST_EACH(drivers_reason_is_added, 2)
{
    start_runtime();
    if (_i)
        enable_capture("cuda");
    UR_CHECK_CU(cuInit(7));
    assert_failure("cuda", "cuInit", 1, "CUDA_ERROR_INVALID_VALUE");
    assert_contains(message(), "Invalid flags, must be zero");
    UR_CHECK_CUDA(cudaRuntimeGetVersion(NULL));
    assert_failure("cuda", "cudaRuntimeGetVersion", 1, "cudaErrorInvalidValue");
    assert_contains(message(), "runtimeVersion cannot be NULL");
    assert_lacks(message(), "Invalid flags");
    ck_assert_uint_eq(records_made(), 2);
}
END_TEST

TEST_EACH(failure_that_logs_nothing_gets_no_older_reason, 2)
{
    CUdeviceptr memory;

    if (_i)
        enable_capture("cuda");
    cuInit(7);
    UR_CHECK_CU(cuMemAlloc(&memory, 64));
    assert_failure("cuda", "cuMemAlloc", 3, "CUDA_ERROR_NOT_INITIALIZED");
    assert_lacks(message(), "Invalid flags");
}
END_TEST

static void fail_in_own_way(size_t thread)
{
    const char *name;

    UR_CHECK_CU(cuGetErrorName((CUresult)(5000 + thread), &name));
    assert_contains(message(), format("given: %zu", 5000 + thread));
    ck_assert_uint_eq(count_of(message(), "given"), 1);
}

TEST_EACH(each_thread_gets_its_own_reason, 2)
{
    if (_i)
        enable_capture("cuda");
    run_threads(8, fail_in_own_way);
}
END_TEST

TEST(address_from_the_driver_is_captured_by_its_log)
{
    void *function;

    ck_assert_int_eq(cuGetProcAddress("cuInit", &function, CUDA_VERSION, 0, NULL), CUDA_SUCCESS);
    enable_capture("cuda");
    ((__typeof__(cuInit) *)function)(7);
    assert_failure("cuda", "cuInit", 1, "CUDA_ERROR_INVALID_VALUE");
    assert_contains(message(), "the driver says: Check failed: Invalid flags");
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

TEST(last_error_is_neither_consumed_nor_recorded_again)
{
    start_runtime();
    enable_capture("cuda");
    UR_CHECK_CUDA(cudaFree(NULL));
    ck_assert_int_ne(cudaPeekAtLastError(), cudaSuccess);
    ck_assert_int_ne(cudaGetLastError(), cudaSuccess);
    ck_assert_ptr_nonnull(cudaGetErrorString(cudaErrorInvalidValue));
    ck_assert_int_eq(cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindFloat).y, 16);
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

static void print_init(void *unused)
{
    (void)unused;
    printf("%d", cuInit(0));
}

TEST(capture_does_not_start_the_driver_before_a_fork)
{
    int version;

    enable_capture("cuda");
    cuDriverGetVersion(&version);
    ck_assert_str_eq(run_function(print_init, NULL).out, "100");
}
END_TEST

TEST(launch_shows_its_shape)
{
    enable_capture("cuda");
    cudaLaunchKernel(message, (dim3){1, 2, 3}, (dim3){4, 5, 6}, NULL, 789, NULL);
    assert_contains(message(), "called with grid 1x2x3, block 4x5x6, sharedMemBytes 789");
}
END_TEST

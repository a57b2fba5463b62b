/* Failures that need an NVIDIA GPU. Only its driver is used, so no toolkit need be installed. */
#include "backends/support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <urlast/cuda.h>

/* One kernel, which stores a word where its parameter points. The driver compiles it for any GPU
 * from Maxwell on. */
static const char ptx[] = ".version 6.0\n"
                          ".target sm_50\n"
                          ".address_size 64\n"
                          ".visible .entry store(.param .u64 place)\n"
                          "{\n"
                          "    .reg .u64 %address;\n"
                          "    .reg .u32 %word;\n"
                          "    ld.param.u64 %address, [place];\n"
                          "    mov.u32 %word, 42;\n"
                          "    st.global.u32 [%address], %word;\n"
                          "    ret;\n"
                          "}\n";

static int (*cuMemAlloc)(uint64_t *pointer, size_t size);
static int (*cuMemcpyDtoH)(void *destination, uint64_t source, size_t size);
static int (*cuCtxSynchronize)(void);
static int (*cuLaunchKernel)(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                             unsigned, void *, void **, void **);
static void *kernel;
static bool hooked;

#define DRIVER(name) function_in("libcuda.so.1", name)
/* Each test runs once with capture and once with check macros. */
#define CALL(call) (hooked ? (call) : UR_CHECK_CU(call))

static void start(bool with_capture)
{
    void *context, *module;
    int device;

    if (!getenv("RUN_ON_GPU"))
        skip_test("failures on an NVIDIA GPU; run make GPU=1 check where there is one");
    hooked = with_capture;
    if (hooked)
        enable_capture("cuda");
    ck_assert_msg(urProbeBackend(adapter_named("cuda")) == 0, "%s", urGetLoaderError());
    cuMemAlloc = DRIVER("cuMemAlloc_v2");
    cuMemcpyDtoH = DRIVER("cuMemcpyDtoH_v2");
    cuCtxSynchronize = DRIVER("cuCtxSynchronize");
    cuLaunchKernel = DRIVER("cuLaunchKernel");
    ck_assert_int_eq(((int (*)(int *, int))DRIVER("cuDeviceGet"))(&device, 0), 0);
    ck_assert_int_eq(((int (*)(void **, int))DRIVER("cuDevicePrimaryCtxRetain"))(&context, device),
                     0);
    ck_assert_int_eq(((int (*)(void *))DRIVER("cuCtxSetCurrent"))(context), 0);
    ck_assert_int_eq(((int (*)(void **, const void *))DRIVER("cuModuleLoadData"))(&module, ptx), 0);
    ck_assert_int_eq(((int (*)(void **, void *, const char *))DRIVER("cuModuleGetFunction"))(
                         &kernel, module, "store"),
                     0);
}

static int launch(unsigned threads, uint64_t place)
{
    void *parameters[] = {&place};

    return CALL(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, NULL, parameters, NULL));
}

TEST_EACH(good_launch_runs_and_records_nothing, 2)
{
    uint64_t place;
    uint32_t word = 0;

    start(_i);
    ck_assert_int_eq(CALL(cuMemAlloc(&place, sizeof word)), 0);
    ck_assert_int_eq(launch(1, place), 0);
    ck_assert_int_eq(CALL(cuMemcpyDtoH(&word, place, sizeof word)), 0);
    ck_assert_uint_eq(word, 42);
    ck_assert_uint_eq(records_made(), 0);
}
END_TEST

TEST_EACH(bad_launch_is_explained, 2)
{
    start(_i);
    ck_assert_int_eq(launch(4096, 0), 1);
    assert_failure("cuda", "cuLaunchKernel", 1, "CUDA_ERROR_INVALID_VALUE");
    if (hooked)
        assert_contains(last_record("cuda")->message, "blockDimX 4096");
    if (dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuLogsRegisterCallback"))
        assert_contains(last_record("cuda")->message, hooked ? "the driver says" : "last logged");
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

TEST_EACH(out_of_memory_leaves_the_context_usable, 2)
{
    uint64_t place;

    start(_i);
    ck_assert_int_eq(CALL(cuMemAlloc(&place, (size_t)1 << 44)), 2);
    assert_failure("cuda", "cuMemAlloc", 2, "CUDA_ERROR_OUT_OF_MEMORY");
    ck_assert_int_eq(last_record("cuda")->result, UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
    ck_assert_int_eq(CALL(cuMemAlloc(&place, 4)), 0);
}
END_TEST

TEST_EACH(illegal_address_loses_the_context, 2)
{
    uint64_t place;

    start(_i);
    ck_assert_int_eq(launch(1, 16), 0);
    ck_assert_int_eq(CALL(cuCtxSynchronize()), 700);
    assert_failure("cuda", "cuCtxSynchronize", 700, "CUDA_ERROR_ILLEGAL_ADDRESS");
    ck_assert_int_eq(CALL(cuMemAlloc(&place, 4)), 700);
    assert_contains(last_record("cuda")->message, "the context is lost");
}
END_TEST

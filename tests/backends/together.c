/* Every backend in one process. The library path decides which libcuda.so.1 that is. */
#include "backends/support.h"

#include <CL/cl.h>
#include <fcntl.h>
#include <hip/hip_runtime_api.h>
#include <level_zero/ze_api.h>
#include <stdlib.h>
#include <urlast/cuda.h>
#include <urlast/hip.h>
#include <urlast/host.h>
#include <urlast/level_zero.h>
#include <urlast/opencl.h>

enum { THREADS = 6, ROUNDS = 40 };

static int (*cuInit)(unsigned);
static cl_platform_id opencl_platform;
static ze_context_handle_t ze_context;
static bool hooked;

/* With capture on, the calls are made bare. */
#define FAIL(check, call) (hooked ? (void)(call) : (void)check(call))

static void fail_host(void)
{
    UR_CHECK_ERRNO(open("/no/such/file", O_RDONLY));
}

static void fail_opencl(void)
{
    FAIL(UR_CHECK_CL, clGetPlatformInfo(opencl_platform, 0, 0, NULL, NULL));
}

static void fail_cuda(void)
{
    FAIL(UR_CHECK_CU, cuInit(7));
}

static void fail_hip(void)
{
    FAIL(UR_CHECK_HIP, hipGetDeviceCount(NULL));
}

static void fail_level_zero(void)
{
    ze_device_mem_alloc_desc_t description = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    void *memory;

    FAIL(UR_CHECK_ZE,
         zeMemAllocDevice(ze_context, &description, (size_t)1 << 50, 0, NULL, &memory));
}

static struct backend {
    const char *adapter;
    void (*provoke)(void);
    const char *message;
    ur_platform_handle_t platform;
} backends[] = {
    {"host", fail_host, "open: ENOENT (2)", NULL},
    {"opencl", fail_opencl, "clGetPlatformInfo: CL_INVALID_VALUE (-30)", NULL},
    {"cuda", fail_cuda, "cuInit: CUDA_ERROR_INVALID_VALUE (1)", NULL},
    {"hip", fail_hip, "hipGetDeviceCount: hipErrorInvalidValue (1)", NULL},
    {"level_zero", fail_level_zero, "zeMemAllocDevice: ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY", NULL},
};

/* In each round a thread leaves one backend out, so another thread's failure would show there. */
static void fail_everywhere(size_t thread)
{
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t spared = (thread + round) % COUNT(backends);

        urClearLastResult(backends[spared].platform);
        for (size_t i = 1; i < COUNT(backends); i++)
            backends[(spared + i) % COUNT(backends)].provoke();
        for (size_t i = 0; i < COUNT(backends); i++) {
            const char *message;
            ur_result_t result = urGetLastResult(backends[i].platform, &message);

            ck_assert_int_eq(result == UR_RESULT_SUCCESS, i == spared);
            assert_contains(message, i == spared ? "" : backends[i].message);
        }
    }
}

TEST_EACH(each_query_returns_its_own_backends_failure, 2)
{
    ze_context_desc_t description = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};

    hooked = _i;
    setenv("ZE_ENABLE_ALT_DRIVERS", build_path("tests/ze-driver/first.so"), 1);
    for (size_t i = 1; hooked && i < COUNT(backends); i++)
        enable_capture(backends[i].adapter);
    for (size_t i = 0; i < COUNT(backends); i++)
        backends[i].platform = platform_of(backends[i].adapter);
    cuInit = function_in("libcuda.so.1", "cuInit");
    opencl_platform = (cl_platform_id)backends[1].platform;
    ck_assert_int_eq(
        zeContextCreate((ze_driver_handle_t)backends[4].platform, &description, &ze_context), 0);
    run_threads(THREADS, fail_everywhere);
    zeContextDestroy(ze_context);
}
END_TEST

/* A hooked call that fails while the process has no memory. */
#include "backends/support.h"
#include "backends/test_cuda.h"
#include "memory/allocator.h"

#include <urlast/cuda.h>

static __typeof__(cuInit) *init;
static size_t allowed;
static bool for_good, starved;

/* On a new thread, so that whatever is kept for each thread must be made too. */
static void fail_starved(size_t index)
{
    (void)index;
    UR_CHECK_NVRTC(4);
    fail_allocation(allowed, for_good);

    int code = init(1);

    starved = stop_failing();
    ck_assert_int_eq(code, 1);
    ck_assert_int_eq(last_record("cuda")->native, 1);
    ck_assert_int_eq(last_record("cuda")->result, UR_RESULT_ERROR_INVALID_VALUE);
}

TEST_EACH(codes_are_kept_whichever_allocation_fails, 4)
{
    const char *driver = build_path("tests/cuda-driver/libcuda.so.1");

    for_good = _i & 1;
    /* An address from before capture is seen by the driver's log alone. */
    init = function_in(driver, "cuInit");
    enable_capture("cuda");
    if (_i & 2)
        init = function_in(driver, "cuInit");
    init(0);
    for (starved = true; starved; allowed++)
        run_threads(1, fail_starved);
    ck_assert_uint_gt(allowed, 1);
}
END_TEST

TEST(failures_leak_nothing_and_successes_allocate_nothing)
{
    enable_capture("cuda");
    init = function_in(build_path("tests/cuda-driver/libcuda.so.1"), "cuInit");
    for (int i = 0; i < 5000; i++)
        init(1);

    size_t held = live_bytes();

    for (int i = 0; i < 5000; i++)
        init(1);

    size_t attempts = allocations(), grown = live_bytes();

    init(0);
    ck_assert_uint_eq(allocations(), attempts);
    ck_assert_uint_le(grown, held + 4096);
}
END_TEST

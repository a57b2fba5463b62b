/* Each test has a round on the model, and one on an NVIDIA GPU if it is asked for. */
#include "backends/explained.h"
#include "backends/support.h"

#include <stdbool.h>
#include <stdlib.h>

static const char *const groups[] = {"memory", "launches", "contexts", "captures"};

static const char *driver(bool is_real)
{
    if (is_real && !getenv("RUN_ON_GPU"))
        skip_test("mistakes on an NVIDIA GPU; run make GPU=1 check where there is one");
    return is_real ? "" : format("LD_LIBRARY_PATH=%s", build_path("tests/cuda-model"));
}

static const char *program(const char *group)
{
    return format("%s %s", build_path("tests/cuda-mistaken"), group);
}

TEST_EACH(mistakes_are_explained, 2 * COUNT(groups))
{
    assert_mistakes_explained(driver(_i % 2), program(groups[_i / 2]));
}
END_TEST

TEST(stale_handles_and_registers_are_explained)
{
    assert_mistakes_explained(driver(false), program("model_only"));
}
END_TEST

TEST_EACH(late_fault_is_one_report_with_echoes, 2)
{
    struct outcome outcome = assert_mistakes_explained(driver(_i), program("fault"));

    assert_contains(outcome.err, "urlast: 1 failure, and 6 echoes");
    ck_assert_uint_eq(count_of(outcome.err, "urlast: "), 2);
}
END_TEST

TEST(new_context_has_no_old_fault)
{
    assert_lacks(assert_mistakes_explained(driver(false), program("fault_after_reset")).err,
                 "echo");
}
END_TEST

TEST_EACH(sync_blames_the_launch_itself, 2)
{
    struct outcome outcome = run_watched(driver(_i), "--sync", program("fault"));

    assert_contains(outcome.err, "urlast: cuLaunchKernel: CUDA_ERROR_ILLEGAL_ADDRESS (700)");
    assert_contains(outcome.err, "is that of kernel 'image::blur");
    assert_contains(outcome.err, "urlast: 1 failure, and 7 echoes");
    ck_assert_str_eq(outcome.out, run("%s %s", driver(_i), program("fault")).out);
}
END_TEST

TEST_EACH(sync_spoils_no_capture, 2)
{
    struct outcome outcome = run_watched(driver(_i), "--sync", program("good_capture"));

    ck_assert_str_eq(outcome.err, "");
    ck_assert_int_eq(outcome.status, 0);
}
END_TEST

TEST(launches_are_blamed_without_the_tool)
{
    prepare_launch("cuda");

    struct outcome outcome = run("%s %s", driver(false), program("fault"));

    assert_contains(outcome.err, "kernel 'image::blur");
    assert_contains(outcome.err,
                    "only repeats the fault that was first reported by cuCtxSynchronize");
}
END_TEST

TEST_EACH(expected_failures_pass_the_gate, 2)
{
    struct outcome outcome = run_watched(driver(_i), "--error-exitcode 9", program("probes"));

    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.err);
    ck_assert_int_eq(run_watched(driver(_i), "--error-exitcode 9", program("memory")).status, 9);
}
END_TEST

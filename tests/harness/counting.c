/* What `make check` prints, and when it fails. */
#include "support/suite.h"
#include "support/system.h"

#define SAMPLE build_path("tests/sample-suite")

static struct outcome run_suite(const char *title, const char *command)
{
    return run("env -u TEST -u CK_RUN_CASE tests/support/run_suite.sh %s '%s' %s | tr -s ' '",
               scratch_path(""), title, command);
}

static struct outcome total(int make_status)
{
    return run("tests/support/total.sh %s 0 %d", scratch_path(""), make_status);
}

TEST(passing_suite_is_one_line_and_skips_are_not_passes)
{
    ck_assert_str_eq(run_suite("one", SAMPLE).out, "one 2 passed, 0 failed, 2 skipped\n");
    ck_assert_str_eq(run_suite("one (TSan)", SAMPLE).out,
                     "one (TSan) 2 passed, 0 failed, 2 skipped\n");
    ck_assert_str_eq(total(0).out, "skipped: a sample reason\n"
                                   "total: 4 passed, 0 failed, 4 skipped, in 2 suites\n");
    ck_assert_int_eq(total(0).status, 0);
}

TEST(failing_suite_shows_its_output_and_fails_the_total)
{
    const char *out = run_suite("one", format("env SAMPLE_FAILS=1 %s", SAMPLE)).out;

    assert_contains(out, "one 1 passed, 1 failed, 2 skipped\n");
    assert_contains(out, "noise from a driver");
    assert_contains(out, "is_noisy_and_may_fail:0: failed as asked");
    ck_assert_int_eq(total(0).status, 1);
}

TEST(suite_that_fails_after_its_tests_pass_has_a_failure)
{
    assert_contains(run_suite("one", format("sh -c '%s; exit 9'", SAMPLE)).out,
                    "one 2 passed, 1 failed, 2 skipped\n");
    assert_contains(run_suite("two", "/absent").out, "two 0 passed, 1 failed, 0 skipped\n");
}

TEST(suite_with_no_chosen_test_fails)
{
    assert_contains(run_suite("one", format("env TEST=absent %s", SAMPLE)).out, " 1 failed, ");
}

TEST(failed_build_fails_the_total)
{
    run_suite("one", SAMPLE);
    assert_contains(total(2).out, "FAILED to build");
    ck_assert_int_eq(total(2).status, 1);
}

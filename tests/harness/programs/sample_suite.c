/* A suite with a test of each outcome. The one that fails does so only if SAMPLE_FAILS is set. */
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

TEST(is_noisy_and_may_fail)
{
    fputs("noise from a driver\n", stderr);
    ck_assert_msg(!getenv("SAMPLE_FAILS"), "failed as asked");
}

TEST_EACH(skips_all_but_the_first_round, 3)
{
    if (_i > 0)
        skip_test("a sample reason");
    ck_assert_int_eq(_i, 0);
}

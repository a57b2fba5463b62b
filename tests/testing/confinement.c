#include "fixture.h"

#define LOST UR_RESULT_ERROR_DEVICE_LOST

TEST_EACH(earlier_test_s_failure_satisfies_no_confined_matcher, 2)
{
    ur_platform_handle_t platform = _i ? mock_platform() : NULL;

    urSetLastResult(mock_platform(), LOST, 7, "earlier");
    urConfineMatchers(urBeginTestScope());
    urWrapLastResult(mock_platform(), "wrapped later");
    ck_assert(!urMatchResult(platform, LOST));
    ck_assert(!urMatchNative(platform, 7));
    ck_assert(!urMatchMessage(platform, "earlier"));
    ck_assert_str_eq(urGetTestingError(), "expected a message with 'earlier', but nothing is "
                                          "recorded since the scope began");
    UR_ASSERT_RESULT(platform, UR_RESULT_SUCCESS);

    urConfineMatchers((ur_test_scope_t){0});
    UR_ASSERT_NATIVE(platform, 7);
}

static void match_own_first_failure(size_t index)
{
    urSetLastResult(mock_platform(), LOST, (int64_t)index, "own");
    UR_ASSERT_MESSAGE(NULL, "own");
}

TEST(confined_matcher_sees_a_new_failure_and_other_threads_are_free)
{
    urSetLastResult(mock_platform(), LOST, 7, "same");
    urConfineMatchers(urBeginTestScope());
    run_threads(1, match_own_first_failure);
    ck_assert(!urMatchResult(NULL, LOST));
    urSetLastResult(mock_platform(), LOST, 7, "same");
    UR_ASSERT_RESULT(NULL, LOST);
}

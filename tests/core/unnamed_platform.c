/* A record's platform leads back to the record, whether or not the failure named one. */
#include "fixture.h"

#include <urlast/host.h>

static ur_adapter_link_t plain_link = {.log_level = UR_LOGGER_LEVEL_QUIET};
static const ur_adapter_ops_t plain_ops = {
    .abi = UR_ADAPTER_ABI, .size = sizeof plain_ops, .name = "plain", .link = &plain_link};

static void start(uintptr_t platform_count)
{
    assert_ok(urAttachAdapter(&plain_ops));
    for (uintptr_t i = 1; i <= platform_count; i++)
        assert_ok(plain_link.loader->add_platform(plain_link.adapter, made_up_platform(i), ""));
}

static ur_platform_handle_t fail_on(ur_platform_handle_t platform, const char *message)
{
    ur_failure_t failure = {.platform = platform, .result = LOST, .verbatim = true};
    const ur_record_t *record;

    plain_link.loader->fail(plain_link.adapter, &failure, message);
    assert_ok(urGetThreadLastRecord(&record));
    return record->platform;
}

TEST(failure_with_no_known_platform_gets_the_only_one_and_is_never_guessed_among_several)
{
    start(1);
    ck_assert_ptr_eq(fail_on(NULL, "none"), made_up_platform(1));
    ck_assert_ptr_eq(fail_on(made_up_platform(99), "wild"), made_up_platform(1));
    start(2);
    ck_assert_ptr_null(fail_on(NULL, "none"));
    ck_assert_ptr_null(fail_on(made_up_platform(99), "wild"));
    ck_assert_ptr_eq(fail_on(made_up_platform(2), "named"), made_up_platform(2));
}

TEST_EACH(records_platform_can_wrap_save_and_clear_it_with_any_number_of_platforms, 3)
{
    const ur_record_t *saved;

    start((uintptr_t)_i);

    ur_platform_handle_t platform = fail_on(NULL, "cause");

    UR_CHECK_ERRNO(close(-1));
    ck_assert_int_eq(urWrapLastResult(platform, "context"), LOST);
    assert_ok(urSaveLastResult(platform, &saved));
    fail_on(NULL, "clean-up");
    urRestoreLastResult(saved);
    assert_last(platform, LOST, "context: cause");
    assert_ok(urClearLastResult(platform));
    assert_last(platform, UR_RESULT_SUCCESS, "");
    ck_assert_int_eq(record_of(platform_of("host"))->native, EBADF);
}

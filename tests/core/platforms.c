#include "fixture.h"

enum { MOST_PLATFORMS = 16384 };

TEST(built_in_adapters_start_with_one_named_platform)
{
    static const char *const adapters[] = {"host", "mock"}, *const names[] = {"Host", "Mock"};

    for (size_t i = 0; i < COUNT(adapters); i++) {
        ur_adapter_handle_t owner;
        const char *name;
        uint32_t count;

        assert_ok(urGetPlatforms(adapter_named(adapters[i]), 0, NULL, &count));
        ck_assert_uint_eq(count, 1);
        assert_ok(urGetPlatformName(platform_of(adapters[i]), &name));
        ck_assert_str_eq(name, names[i]);
        assert_ok(urGetPlatformAdapter(platform_of(adapters[i]), &owner));
        ck_assert_ptr_eq(owner, adapter_named(adapters[i]));
    }
}

TEST(platforms_are_listed_in_order_up_to_the_capacity)
{
    ur_platform_handle_t listed[4] = {0};
    uint32_t count;

    for (uintptr_t value = 9; value > 4; value--)
        assert_ok(urAddMockPlatform(made_up_platform(value), NULL));
    assert_ok(urRemoveMockPlatform(made_up_platform(9)));
    assert_ok(urGetPlatforms(adapter_named("mock"), 3, listed, &count));
    ck_assert_uint_eq(count, 5);
    ck_assert_ptr_eq(listed[1], made_up_platform(8));
    ck_assert_ptr_eq(listed[2], made_up_platform(7));
    ck_assert_ptr_null(listed[3]);
}

TEST(adapter_with_no_platform_gives_no_handle)
{
    ur_platform_handle_t platform;
    uint32_t count;

    assert_ok(urRemoveMockPlatform(platform_of("mock")));
    assert_ok(urGetPlatforms(adapter_named("mock"), 1, &platform, &count));
    ck_assert_uint_eq(count, 0);
    assert_declined(urGetPlatforms(adapter_named("mock"), 1, &platform, NULL),
                    UR_RESULT_ERROR_INVALID_PLATFORM, "'mock' has no platform");
}

TEST(first_adapter_to_claim_a_handle_owns_it)
{
    ur_platform_handle_t host = platform_of("host");

    assert_declined(urAddMockPlatform(host, "thief"), UR_RESULT_ERROR_INVALID_OPERATION,
                    "belongs to adapter 'host'");
    assert_declined(urRemoveMockPlatform(host), UR_RESULT_ERROR_INVALID_OPERATION,
                    "belongs to adapter 'host'");
    assert_declined(urCallMock(host), UR_RESULT_ERROR_INVALID_PLATFORM, "not a mock platform");
    assert_declined(urAddMockPlatform(NULL, "none"), UR_RESULT_ERROR_INVALID_NULL_HANDLE, "NULL");
    assert_ok(urAddMockPlatform(platform_of("mock"), "again"));
}

static ur_result_t query(uintptr_t value)
{
    const char *message;

    return urGetLastResult(made_up_platform(value), &message);
}

TEST_EACH(table_fills_to_its_limit_and_empties, 4)
{
    uintptr_t stride = (uintptr_t[]){1, 4096, 1000003, (uintptr_t)1 << 48}[_i];
    size_t wrong = 0;

    assert_ok(urRemoveMockPlatform(platform_of("mock")));
    for (int round = 0; round < 2; round++) {
        for (uintptr_t i = 1; i <= MOST_PLATFORMS; i++)
            wrong += urAddMockPlatform(made_up_platform(i * stride), "many") != UR_RESULT_SUCCESS;
        assert_declined(urAddMockPlatform(made_up_platform(UINTPTR_MAX), "one more"),
                        UR_RESULT_ERROR_OUT_OF_RESOURCES, "the limit is 16384 platforms");
        urSetLastResult(made_up_platform(stride), LOST, 1, "shared");
        for (uintptr_t i = 1; i <= MOST_PLATFORMS; i += 2)
            wrong += urRemoveMockPlatform(made_up_platform(i * stride)) != UR_RESULT_SUCCESS;
        for (uintptr_t i = 1; i <= MOST_PLATFORMS; i++)
            wrong += query(i * stride) != (i % 2 ? UR_RESULT_ERROR_INVALID_PLATFORM : LOST);
        for (uintptr_t i = 2; i <= MOST_PLATFORMS; i += 2)
            wrong += urRemoveMockPlatform(made_up_platform(i * stride)) != UR_RESULT_SUCCESS;
    }
    ck_assert_uint_eq(wrong, 0);
}

/* Multiples of the hash's inverse all share one home cell. */
static uintptr_t colliding(uintptr_t index)
{
    return index * UINT64_C(0xf1de83e19937733d);
}

static atomic_size_t misses;

static void churn_or_query(size_t index)
{
    for (uintptr_t round = 0; round < 20000; round++) {
        ur_platform_handle_t passing = made_up_platform(colliding(1 + index * 8 + round % 8));

        if (index % 2)
            misses += query(colliding(100 + round % 8)) != UR_RESULT_SUCCESS;
        else if (round / 8 % 2)
            misses += urAddMockPlatform(passing, "passing") != UR_RESULT_SUCCESS;
        else
            misses += urRemoveMockPlatform(passing) != UR_RESULT_SUCCESS;
    }
}

TEST(queries_find_a_platform_while_its_neighbours_come_and_go)
{
    for (uintptr_t i = 1; i < 108; i++)
        assert_ok(urAddMockPlatform(made_up_platform(colliding(i)), "colliding"));
    run_threads(4, churn_or_query);
    ck_assert_uint_eq(misses, 0);
}

TEST(mock_plays_each_platforms_script_in_order)
{
    ur_platform_handle_t mock = platform_of("mock"), other = made_up_platform(8);

    assert_ok(urAddMockPlatform(other, "other"));
    assert_ok(urScriptMockResult(mock, LOST, -5, "100%s gone"));
    assert_ok(urScriptMockResult(other, BAD_VALUE, 0, "dropped with its platform"));
    assert_ok(urScriptMockResult(mock, UR_RESULT_SUCCESS, 0, NULL));
    assert_ok(urScriptMockResult(mock, UR_RESULT_SUCCESS, 3, "slow"));

    ck_assert_int_eq(urCallMock(mock), LOST);
    assert_ok(urCallMock(mock));
    assert_last(mock, LOST, "100%s gone");
    ck_assert_int_eq(record_of(mock)->native, -5);
    assert_ok(urCallMock(mock));
    assert_last(mock, UR_RESULT_SUCCESS, "slow");
    assert_ok(urRemoveMockPlatform(other));
    assert_ok(urAddMockPlatform(other, "other"));
    assert_ok(urCallMock(other));
}

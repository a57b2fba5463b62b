#include "fixture.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <urlast/tool.h>

static void inject(const char *rules)
{
    ur_result_t result = urInjectFailures(rules);

    ck_assert_msg(result == UR_RESULT_SUCCESS, "%s", urGetTestingError());
}

/* An 'x' for each call that fails. */
static char *pattern_of(size_t calls)
{
    ur_platform_handle_t platform = mock_platform();
    char *pattern = repeat(".", calls);

    for (size_t i = 0; i < calls; i++)
        if (urCallMock(platform) != UR_RESULT_SUCCESS)
            pattern[i] = 'x';
    return pattern;
}

static const char *const schedules[][2] = {
    {"mock:urCallMock@2", ".x..."},
    {"mock:urCallMock@3+", "..xxx"},
    {"mock:urCallMock", "xxxxx"},
    {"mock:urCallMock@*", "xxxxx"},
    {"mock:urCallMock@0%", "....."},
    {"mock:urCallMock@100%", "xxxxx"},
    {"mock:urCallMock@1;mock:urCallMock@4", "x..x."},
    {"urCallMock@2", ".x..."},
    {"mock:*@2", ".x..."},
    {"mock:urcall*@2", ".x..."},
    {" MOCK : URCALLMOCK @ 2 ; ", ".x..."},
    {"mock:urCallMock@2\r\nmock:urCallMock@ 4 +\r\n", ".x.xx"},
    {";;", "....."},
    {"", "....."},
    {"off", "....."},
    {" None ", "....."},
    {"'0'", "....."},
    {"\"\"", "....."},
    {"off;urCallMock@2", ".x..."},
    {"\"urCallMock@2;urCallMock@4\"", ".x.x."},
    {"'urCallMock@2'; 'urCallMock@4'", ".x.x."},
};

TEST_EACH(rule_fails_the_calls_that_it_names, COUNT(schedules))
{
    inject(schedules[_i][0]);
    ck_assert_str_eq(pattern_of(5), schedules[_i][1]);
    ck_assert_uint_eq(urGetInjectionCount(), count_of(schedules[_i][1], "x"));
}
END_TEST

TEST(chance_is_fair_and_repeats_with_its_seed)
{
    inject("mock:urCallMock@12.5%,seed:7");

    char *first = pattern_of(20000);

    ck_assert_double_eq_tol((double)count_of(first, "x"), 2500, 200);
    ck_assert_double_eq_tol((double)count_of(first, "x.") / (double)count_of(first, "x"), 0.875,
                            0.03);
    inject("mock:urCallMock@ 12.5 % , Seed : 7");
    ck_assert(strcmp(pattern_of(20000), first) == 0);
    inject("mock:urCallMock@12.5%,seed=7=9002");
    ck_assert(strcmp(pattern_of(20000), first) == 0);
    inject("mock:urCallMock@12.5%,seed:8");
    ck_assert(strcmp(pattern_of(20000), first) != 0);
}
END_TEST

TEST(injected_call_is_marked_and_never_reaches_the_backend)
{
    const ur_record_t *record;

    urScriptMockResult(mock_platform(), UR_RESULT_ERROR_INVALID_SIZE, 1, "scripted");
    inject("mock:urCallMock@1=MOCK_DEVICE_LOST; mock:urCallMock@1=9002");
    ck_assert_int_eq(urCallMock(mock_platform()), UR_RESULT_ERROR_DEVICE_LOST);
    UR_ASSERT_CALL(mock_platform(), "urCallMock");
    UR_ASSERT_MESSAGE(mock_platform(), "injected");
    urGetLastRecord(mock_platform(), &record);
    ck_assert(record->flags & UR_RECORD_INJECTED);
    ck_assert_int_eq(urCallMock(mock_platform()), UR_RESULT_ERROR_INVALID_SIZE);
}
END_TEST

static const char *const mistakes[][2] = {
    {"mokc:urCallMock", "no adapter is named 'mokc'; the nearest is mock"},
    {"mock:urCalMock", "'urCalMock' is no call that can be failed; the nearest is urCallMock"},
    {"urCalMock", "the nearest is urCallMock"},
    {"mock:urCallMock=DEVICE_LOTS",
     "'DEVICE_LOTS' is no failure code of urCallMock; the nearest is MOCK_DEVICE_LOST"},
    {"mock:urCallMock=0", "'0' is no failure code"},
    {"mock:urCallMock=", "'' is no failure code"},
    {"host:open", "adapter 'host' has no hook that can refuse a call"},
    {"mock:", "a rule names no call"},
    {"mock:urCallMock@0", "'@0' is none of"},
    {"mock:urCallMock@-1", "'@-1' is none of"},
    {"mock:urCallMock@", "'@' is none of"},
    {"mock:urCallMock@2+3", "'@2+3' is none of"},
    {"mock:urCallMock@0.5", "'@0.5' is none of"},
    {"mock:urCallMock@99999999999999999999", "is none of"},
    {"mock:urCallMock@101%", "'101%' is no chance"},
    {"mock:urCallMock@5%7", "only a seed may follow"},
    {"mock:urCallMock@5%,seed:x", "only a seed may follow"},
    {"mock:urCallMock=20@2", "the form is [ADAPTER:]CALL[@WHEN][=CODE]"},
    {"mock:urCallMock@2/", "no process is named"},
    {"mock:urCallMock@2/solver#1", "only 'urlast run --inject' can"},
    {"mock:urCallMock@2; mock:oops", "'oops' is no call"},
};

TEST_EACH(bad_rule_names_its_cause_and_leaves_the_old_rules, COUNT(mistakes))
{
    inject("mock:urCallMock@1");
    ck_assert_int_eq(urInjectFailures(mistakes[_i][0]), UR_RESULT_ERROR_INVALID_ARGUMENT);
    assert_contains(urGetTestingError(), mistakes[_i][1]);
    ck_assert_str_eq(pattern_of(3), "x..");
}
END_TEST

TEST(rules_past_the_limits_are_refused)
{
    inject(repeat("mock:urCallMock@2;", 256));
    ck_assert_int_ne(urInjectFailures(repeat("mock:urCallMock@2;", 257)), UR_RESULT_SUCCESS);
    assert_contains(urGetTestingError(), "more than 256 rules");
    ck_assert_int_ne(urInjectFailures(repeat(" ", 65537)), UR_RESULT_SUCCESS);
    assert_contains(urGetTestingError(), "longer than 65536 bytes");
}
END_TEST

TEST(new_rules_count_afresh_and_null_removes_them)
{
    for (int round = 0; round < 2; round++) {
        inject("mock:urCallMock@2+");
        ck_assert_str_eq(pattern_of(3), ".xx");
    }
    inject(NULL);
    ck_assert_str_eq(pattern_of(3), "...");
}
END_TEST

static unsigned calls_heard;

static bool fail_third_call(ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    (void)adapter, (void)call;
    *native = 9002;
    return ++calls_heard == 3;
}

TEST(added_injector_hears_every_call_and_outlasts_the_rules)
{
    ck_assert_int_eq(urAddInjector(NULL), UR_RESULT_ERROR_INVALID_NULL_POINTER);
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(urAddInjector(fail_third_call), UR_RESULT_SUCCESS);
    inject("urCallMock@1");
    ck_assert_str_eq(pattern_of(1), "x");
    inject(NULL);
    ck_assert_str_eq(pattern_of(3), ".x.");
    ck_assert_uint_eq(calls_heard, 4);
}
END_TEST

static const char *const ways_to_say_off[] = {"off", "NONE", "0", "'\"off\"'", "'\"\"'", "' '"};

TEST_EACH(variables_that_are_off_do_nothing, COUNT(ways_to_say_off))
{
    struct outcome outcome = run("URLAST_INJECT=%s URLAST_REPORT=%s %s fail", ways_to_say_off[_i],
                                 ways_to_say_off[_i], build_path("tests/subject"));

    ck_assert_str_eq(outcome.err, "before\nafter\n");
    ck_assert_int_eq(outcome.status, 0);
}
END_TEST

static atomic_size_t failures;

static void count_failures(size_t unused)
{
    (void)unused;
    failures += count_of(pattern_of(1000), "x");
}

TEST(threads_share_one_count)
{
    inject("mock:urCallMock@7001+");
    run_threads(8, count_failures);
    ck_assert_uint_eq(failures, 1000);
    ck_assert_uint_eq(urGetInjectionCount(), 1000);
}
END_TEST

static void call_replace_or_fork(size_t role)
{
    ur_platform_handle_t platform = mock_platform();

    for (int round = 0; round < (role == 0 ? 30 : 3000); round++) {
        int status = 0;
        pid_t child = role == 0 ? fork() : -1;

        if (child == 0)
            _exit(urGetInjectionCount() == UINT64_MAX);
        if (child > 0)
            waitpid(child, &status, 0);
        if (role == 1)
            urInjectFailures("mock:urCallMock");
        failures += status != 0 || urCallMock(platform) == UR_RESULT_SUCCESS;
    }
}

TEST(rules_may_change_while_threads_call_and_fork)
{
    inject("mock:urCallMock");
    run_threads(4, call_replace_or_fork);
    ck_assert_uint_eq(failures, 0);
}
END_TEST

TEST(variable_works_in_a_program_that_links_the_core_alone)
{
    char *subject = build_path("tests/subject");
    struct outcome bad = run("URLAST_INJECT='mock:urCall\033' %s call 3", subject);

    ck_assert_str_eq(run("URLAST_INJECT=mock:urCallMock@2 %s call 3", subject).out, ".x.");
    ck_assert_str_eq(run("URLAST_INJECT= %s call 3", subject).out, "...");
    ck_assert_int_eq(bad.status, 2);
    ck_assert_str_eq(bad.out, "");
    ck_assert_str_eq(bad.err, "urlast: URLAST_INJECT: 'urCall\\x1b' is no call that can be failed; "
                              "the nearest is urCallMock\n");
}
END_TEST

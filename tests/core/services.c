/* What adapters get from the loader, and how check macros meet hooks. */
#include "fixture.h"

#include <urlast/check.h>
#include <urlast/tool.h>

#define CHECK_DRIVER(call) URLAST_CHECK("sample", "driver", call, #call, NULL)
#define CHECK_COMPILER(call) URLAST_CHECK("sample", "compiler", call, #call, NULL)

static const ur_adapter_link_t *sample;

static ur_platform_handle_t start_sample(void)
{
    sample = sample_link();
    return platform_of("sample");
}

static int hook(const char *call, int native)
{
    ur_failure_t failure = {.native = native, .call = call, .flags = UR_RECORD_HOOKED};

    sample->loader->fail(sample->adapter, &failure, "from the hook");
    return native;
}

static int sampleAlloc(int native)
{
    return hook("sampleAlloc_v2", native);
}

static int sampleUnhooked(int native)
{
    return native;
}

static const struct {
    ur_failure_t failure;
    const char *detail, *message;
    ur_result_t result;
} failures[] = {
    {{.native = 1, .call = "f"}, "size is 0%s", "f: SAMPLE_BAD_VALUE (1): size is 0%s", BAD_VALUE},
    {{.native = 1}, NULL, "SAMPLE_BAD_VALUE (1): an argument is wrong", BAD_VALUE},
    {{.native = 1, .result = LOST}, "d", "SAMPLE_BAD_VALUE (1): d", LOST},
    {{.native = -77, .call = "f"}, NULL, "f: unknown code (-77)", UR_RESULT_ERROR_ADAPTER_SPECIFIC},
    {{.native = 0x78000001},
     "",
     "SAMPLE_LARGE (0x78000001): not started",
     UR_RESULT_ERROR_UNINITIALIZED},
    {{.flags = UR_RECORD_NO_CODE, .call = "f"}, NULL, "f: failed", UR_RESULT_ERROR_UNKNOWN},
    {{.native = 600, .call = "f"}, "d", "", UR_RESULT_SUCCESS},
    {{.native = 0, .call = "f"}, "d", "", UR_RESULT_SUCCESS},
    {{.verbatim = true, .call = "f"}, "a warning", "a warning", UR_RESULT_SUCCESS},
};

TEST_EACH(failure_becomes_one_message, COUNT(failures))
{
    ur_platform_handle_t platform = start_sample();

    ck_assert_int_eq(
        sample->loader->fail(sample->adapter, &failures[_i].failure, failures[_i].detail),
        failures[_i].result);
    assert_last(platform, failures[_i].result, failures[_i].message);
}

TEST(overlapping_codes_are_told_apart_by_their_set)
{
    ur_platform_handle_t platform = start_sample();

    hook("sampleRun", 1);
    CHECK_COMPILER(sampleUnhooked(1));
    ck_assert_str_eq(record_of(platform)->native_name, "SAMPLE_NO_MEMORY");
    urSetLastResult(platform, LOST, 1, "which 1?");
    ck_assert_str_eq(record_of(platform)->native_name, "");
}

TEST(hook_and_check_make_one_record_and_one_line)
{
    ur_platform_handle_t platform = start_sample();

    urMarkHistory();
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_ERROR));
    int code = CHECK_DRIVER(sampleAlloc(1)), line = __LINE__;

    CHECK_DRIVER(code);
    ck_assert_str_eq(captured(),
                     "sample error: sampleAlloc_v2: SAMPLE_BAD_VALUE (1): from the hook\n");
    ck_assert_uint_eq(record_of(platform)->sequence, 1);
    ck_assert_str_eq(record_of(platform)->file, __FILE__);
    ck_assert_uint_eq(record_of(platform)->line, line);
    ck_assert_uint_eq(urMarkJournal(), 1);
}

TEST(check_does_not_take_an_older_failure_for_its_own)
{
    ur_platform_handle_t platform = start_sample();
    int code = sampleAlloc(1);

    CHECK_DRIVER(sampleUnhooked(1));
    ck_assert_str_eq(record_of(platform)->call, "sampleUnhooked");
    sampleAlloc(1);
    urMarkHistory();
    CHECK_DRIVER(code);
    assert_last(platform, BAD_VALUE, "SAMPLE_BAD_VALUE (1): an argument is wrong");
    ck_assert_uint_eq(record_of(platform)->sequence, 4);
}

TEST(not_ready_is_no_failure)
{
    ur_platform_handle_t platform = start_sample();

    ck_assert_int_eq(CHECK_DRIVER(sampleAlloc(600)), 600);
    assert_last(platform, UR_RESULT_SUCCESS, "");
}

TEST(check_without_its_adapter_is_not_lost)
{
    const char *message;

    ck_assert_int_eq(CHECK_DRIVER(sampleUnhooked(1)), 1);
    ck_assert_int_eq(urGetThreadLastResult(&message), UR_RESULT_ERROR_UNKNOWN);
    assert_contains(message,
                    "sampleUnhooked: sample code 1 cannot be explained: no adapter 'sample'");
}

TEST(backend_with_its_own_last_error_is_asked_first)
{
    ur_platform_handle_t platform = start_sample();
    const char *message;

    setenv("SAMPLE_ERROR", "one", 1);
    assert_last(platform, LOST, "one");
    setenv("SAMPLE_ERROR", "two", 1);
    urWrapLastResult(platform, "after %s", sample->loader->last_record(sample->adapter)->message);
    assert_last(platform, LOST, "after one: two");
    setenv("SAMPLE_ERROR", "older than ours", 1);
    urSetLastResult(platform, BAD_VALUE, 0, "ours");
    assert_last(platform, BAD_VALUE, "ours");
    setenv("SAMPLE_ERROR", "cleared", 1);
    urClearLastResult(platform);
    assert_last(platform, UR_RESULT_SUCCESS, "");
    setenv("SAMPLE_ERROR", "by adapter", 1);
    urGetAdapterLastResult(sample->adapter, &message);
    ck_assert_str_eq(message, "by adapter");
}

TEST(plugin_query_reads_the_same_record_in_pi_numbering)
{
    void *library = dlopen(build_path("tests/liburlast_sample.so"), RTLD_NOW);
    __typeof__(piPluginGetLastError) *query =
        (__typeof__(query))dlsym(library, "piPluginGetLastError");
    static const int32_t pairs[][2] = {
        {UR_RESULT_SUCCESS, 0},
        {BAD_VALUE, -30},
        {UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, -54},
        {UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE, -11},
        {UR_RESULT_ERROR_UNINITIALIZED, -1102},
        {UR_RESULT_ERROR_ADAPTER_SPECIFIC, -996},
        {UR_RESULT_ERROR_UNKNOWN, -999},
        {UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP, -1138},
        {UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, -1139},
        {12345, -996},
    };
    char *message;

    ck_assert_int_eq(query(&message), 0);
    ck_assert_str_eq(message, "");
    ck_assert_int_eq(query(NULL), -30);

    ur_platform_handle_t platform = start_sample();

    for (size_t i = 0; i < COUNT(pairs); i++) {
        urSetLastResult(platform, (ur_result_t)pairs[i][0], -5, "text");
        ck_assert_int_eq(query(&message), pairs[i][1]);
        ck_assert_ptr_eq(message, record_of(platform)->message);
    }
    ck_assert_int_eq(query(NULL), -30);
}

static bool refuse_all(ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    (void)adapter, (void)call;
    *native = 1;
    return true;
}

TEST(refused_call_is_recorded_as_injected_in_its_own_code_set)
{
    int64_t native = 0;

    urSetInjector(refuse_all);

    ur_platform_handle_t platform = start_sample();

    ck_assert(UR_INJECTING(*sample) &&
              sample->loader->refuse(sample->adapter, "compiler_run", &native));
    assert_last(
        platform, UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
        "compiler_run: SAMPLE_NO_MEMORY (1): injected by urlast; the driver was not called");
    ck_assert_uint_eq(record_of(platform)->flags, UR_RECORD_HOOKED | UR_RECORD_INJECTED);
    ck_assert_ptr_eq(record_of(platform)->platform, platform);
    urSetInjector(NULL);
    ck_assert(!UR_INJECTING(*sample));
}

static char *observed = "";

static void observe_and_fail(const ur_record_t *record)
{
    urSetLastResult(record->platform, BAD_VALUE, 0, "from the observer");
    observed = format("%s%s;", observed, record->message);
}

TEST(observer_sees_each_result_once_and_cannot_disturb_it)
{
    ur_platform_handle_t mock = platform_of("mock");

    assert_ok(urObserveRecords(observe_and_fail));
    assert_ok(urObserveRecords(observe_and_fail));
    urSetLastResult(mock, LOST, 1, "one");
    urSetLastResult(mock, LOST, 1, "two");
    urWrapLastResult(mock, "context");
    urClearLastResult(NULL);
    ck_assert_str_eq(observed, "one;two;");
    assert_last(mock, LOST, "context: two");
}

#include "core/fixture.h"

#define SMALL build_path("tests/libpi_small.so")

struct plugin {
    ur_platform_handle_t platform;
    void (*set_error)(int32_t code, const char *message);
};

static ur_result_t add(const char *path)
{
    return urSetAdapterOption(adapter_named("pi"), "plugin", path);
}

/* Each copy of the file is a plugin of its own. */
static struct plugin add_copy(const char *name)
{
    ur_platform_handle_t platforms[4];
    uint32_t count;

    ck_assert_int_eq(run("cp %s %s", SMALL, scratch_path(name)).status, 0);
    assert_ok(add(format(" %s\r\n", scratch_path(name))));
    assert_ok(urGetPlatforms(adapter_named("pi"), COUNT(platforms), platforms, &count));
    return (struct plugin){platforms[count - 1],
                           dlsym(dlopen(scratch_path(name), RTLD_NOW), "set_plugin_error")};
}

static const struct {
    int32_t code;
    const char *text, *message, *name;
    ur_result_t result;
    ur_severity_t severity;
} errors[] = {
    {0, "", "", "", UR_RESULT_SUCCESS, UR_SEVERITY_NONE},
    {0, "slow path", "slow path", "PI_SUCCESS", UR_RESULT_SUCCESS, UR_SEVERITY_WARNING},
    {-54, "100%s", "100%s", "PI_ERROR_INVALID_WORK_GROUP_SIZE",
     UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, UR_SEVERITY_ERROR},
    {-1102, "set it", "set it", "PI_ERROR_UNINITIALIZED", UR_RESULT_ERROR_UNINITIALIZED,
     UR_SEVERITY_ERROR},
    {-36, "", "PI_ERROR_INVALID_QUEUE (-36): the queue is NULL or was released",
     "PI_ERROR_INVALID_QUEUE", UR_RESULT_ERROR_INVALID_QUEUE, UR_SEVERITY_ERROR},
    {-7777, "newer", "newer", "", UR_RESULT_ERROR_ADAPTER_SPECIFIC, UR_SEVERITY_ERROR},
};

TEST_EACH(platform_routes_to_its_plugin_with_the_code_translated, COUNT(errors))
{
    struct plugin plugin = add_copy("a.so");

    plugin.set_error(errors[_i].code, errors[_i].text);
    assert_last(plugin.platform, errors[_i].result, errors[_i].message);
    ck_assert_int_eq(record_of(plugin.platform)->native, errors[_i].code);
    ck_assert_str_eq(record_of(plugin.platform)->native_name, errors[_i].name);
    ck_assert_int_eq(record_of(plugin.platform)->severity, errors[_i].severity);
}

static struct plugin one, two;

static void use_both_plugins(size_t index)
{
    const char *message, *first = format("first %zu", index);

    assert_last(one.platform, UR_RESULT_SUCCESS, "");
    one.set_error(-30, first);
    urWrapLastResult(one.platform, "context");
    assert_last(two.platform, UR_RESULT_SUCCESS, "");
    two.set_error(-2, "second");
    ck_assert_int_eq(urGetAdapterLastResult(adapter_named("pi"), &message),
                     UR_RESULT_ERROR_DEVICE_NOT_AVAILABLE);
    assert_last(one.platform, BAD_VALUE, format("context: %s", first));
    urClearLastResult(one.platform);
    assert_last(two.platform, UR_RESULT_ERROR_DEVICE_NOT_AVAILABLE, "second");
    assert_last(one.platform, UR_RESULT_SUCCESS, "");
}

TEST(each_plugin_and_thread_has_its_own_error)
{
    one = add_copy("a.so");
    two = add_copy("b.so");
    run_threads(4, use_both_plugins);
}

TEST(saving_and_restoring_one_plugin_leaves_the_other_alone)
{
    const ur_record_t *saved;

    one = add_copy("a.so");
    two = add_copy("b.so");
    assert_ok(urSaveLastResult(one.platform, &saved));
    one.set_error(-30, "clean-up");
    two.set_error(-30, "real");
    assert_last(two.platform, BAD_VALUE, "real");
    assert_ok(urRestoreLastResult(saved));
    assert_last(one.platform, UR_RESULT_SUCCESS, "");
    assert_last(two.platform, BAD_VALUE, "real");
}

static void expect_two_clean(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)level, (void)message, (void)user_data;
    assert_last(two.platform, UR_RESULT_SUCCESS, "");
}

TEST(callback_may_query_another_plugin)
{
    one = add_copy("a.so");
    two = add_copy("b.so");
    assert_ok(urSetLoggerCallback(NULL, expect_two_clean, NULL, UR_LOGGER_LEVEL_ERROR));
    one.set_error(-30, "first");
    assert_last(one.platform, BAD_VALUE, "first");
    assert_last(two.platform, UR_RESULT_SUCCESS, "");
    assert_last(one.platform, BAD_VALUE, "first");
}

TEST(history_and_the_thread_query_see_the_plugins_error_in_its_place)
{
    const ur_record_t *cause;
    const char *message;
    uint32_t count;

    one = add_copy("a.so");
    one.set_error(-30, "stale");

    uint64_t mark = urMarkHistory();

    one.set_error(-30, "fresh");
    assert_ok(urGetHistory(mark, 1, &cause, &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(cause->message, "fresh");
    one.set_error(-30, "last");
    urGetThreadLastResult(&message);
    ck_assert_str_eq(message, "last");
}

TEST(error_is_logged_once_and_read_back_in_pi_numbering)
{
    void *bridge = dlopen(build_path("lib/urlast/liburlast_pi.so"), RTLD_NOW);
    __typeof__(piPluginGetLastError) *query = dlsym(bridge, "piPluginGetLastError");
    char *message;

    one = add_copy("a.so");
    one.set_error(-997, "it broke");
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_WARN));
    ck_assert_int_eq(query(&message), -997);
    ck_assert_ptr_eq(record_of(one.platform)->message, message);
    ck_assert_str_eq(captured(), "pi error: it broke\n");
}

TEST(log_says_once_that_a_repeat_of_a_cleared_error_cannot_be_seen)
{
    one = add_copy("a.so");
    one.set_error(-30, "again");
    urClearLastResult(one.platform);
    assert_ok(urBeginLogCapture(UR_LOGGER_LEVEL_WARN));
    assert_last(one.platform, UR_RESULT_SUCCESS, "");
    assert_last(one.platform, UR_RESULT_SUCCESS, "");
    ck_assert_uint_eq(count_of(captured(), "a repeat of it cannot be seen: again\n"), 1);
}

TEST(refused_plugin_leaves_nothing_in_dlerror)
{
    ck_assert_int_ne(add("libm.so.6"), UR_RESULT_SUCCESS);
    ck_assert_ptr_null(dlerror());
}

TEST(plugin_is_registered_once_with_its_platforms_name)
{
    const char *name;
    uint32_t count;

    assert_declined(urGetPlatforms(adapter_named("pi"), 0, NULL, &count),
                    UR_RESULT_ERROR_UNINITIALIZED, "no plugin is registered");
    assert_ok(add(SMALL));
    assert_ok(add(SMALL));
    assert_ok(urGetPlatforms(adapter_named("pi"), 0, NULL, &count));
    ck_assert_uint_eq(count, 1);
    assert_ok(urGetPlatformName(platform_of("pi"), &name));
    ck_assert_str_eq(name, "Small 0x902");
}

TEST(what_is_no_usable_plugin_is_refused_with_the_reason)
{
    assert_declined(add(" "), BAD_VALUE, "path is empty");
    assert_declined(add(repeat("x", 5000)), UR_RESULT_ERROR_INVALID_SIZE,
                    "over the limit of 4095 bytes");
    assert_declined(add("/absent/libpi.so"), UR_RESULT_ERROR_INVALID_BINARY, "No such file");
    assert_declined(add("libm.so.6"), UR_RESULT_ERROR_INVALID_BINARY, "it has no piPluginInit");
    setenv("PLUGIN_VERSION", "15.470.1", 1);
    assert_declined(add(SMALL), UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                    "speaks PI 15.470.1, this bridge needs 15.47");
    setenv("PLUGIN_VERSION", "", 1);
    assert_declined(add(SMALL), UR_RESULT_ERROR_UNSUPPORTED_VERSION, "refused PI 15.47 with -59");
    assert_declined(add(build_path("tests/libpi_table_only.so")),
                    UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "aborts the process");
}

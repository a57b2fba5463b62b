#include "fixture.h"

#include <urlast/check.h>
#include <urlast/tool.h>

#define NULL_POINTER UR_RESULT_ERROR_INVALID_NULL_POINTER

static ur_platform_handle_t fail_once(void)
{
    ur_platform_handle_t mock = platform_of("mock");

    urSetLastResult(mock, LOST, 1, "kept");
    return mock;
}

static void assert_untouched(ur_platform_handle_t mock)
{
    const char *message;
    uint32_t count;

    assert_last(mock, LOST, "kept");
    ck_assert_int_eq(urGetThreadLastResult(&message), LOST);
    assert_ok(urGetHistory(0, 0, NULL, &count));
    ck_assert_uint_eq(count, 1);
}

TEST_EACH(null_unknown_and_removed_platforms_are_refused, 3)
{
    ur_platform_handle_t mock = fail_once(), bad = made_up_platform((uintptr_t)_i);
    ur_result_t wanted =
        bad ? UR_RESULT_ERROR_INVALID_PLATFORM : UR_RESULT_ERROR_INVALID_NULL_HANDLE;
    const char *why = bad ? "unknown platform" : "platform is NULL", *text;
    const ur_record_t *record;
    ur_adapter_handle_t adapter;

    assert_ok(urAddMockPlatform(made_up_platform(2), "removed"));
    assert_ok(urRemoveMockPlatform(made_up_platform(2)));

    ck_assert_int_eq(urGetLastResult(bad, &text), wanted);
    assert_contains(text, why);
    ck_assert_int_eq(urGetLastRecord(bad, &record), wanted);
    ck_assert_ptr_eq(record->message, text);
    assert_declined(urSetLastResult(bad, BAD_VALUE, 1, "layer %d", 7), wanted,
                    "the message was: layer 7");
    assert_declined(urSetLastMessage(bad, BAD_VALUE, 1, "text", 4), wanted, why);
    assert_declined(urWrapLastResult(bad, "context"), wanted, why);
    assert_declined(urClearLastResult(bad), wanted, why);
    assert_declined(urSaveLastResult(bad, &record), wanted, why);
    assert_declined(urGetPlatformName(bad, &text), wanted, why);
    assert_declined(urGetPlatformAdapter(bad, &adapter), wanted, why);
    assert_declined(urRemoveMockPlatform(bad), wanted, why);
    assert_declined(urScriptMockResult(bad, LOST, 1, "text"), wanted, why);
    assert_declined(urCallMock(bad), wanted, why);
    assert_untouched(mock);
}

TEST_EACH(null_and_unknown_adapters_are_refused, 4)
{
    ur_platform_handle_t mock = fail_once();
    char *real = (char *)adapter_named("mock");
    ur_adapter_handle_t bad = (void *[]){NULL, mock, real + 8, real + 2560}[_i];
    ur_result_t wanted = bad ? BAD_VALUE : UR_RESULT_ERROR_INVALID_NULL_HANDLE;
    const char *why = bad ? "unknown adapter" : "adapter is NULL", *message;
    const ur_adapter_description_t *description;
    const ur_record_t *record;
    ur_logger_level_t level;
    uint32_t count;

    ck_assert_int_eq(urGetAdapterLastResult(bad, &message), wanted);
    assert_contains(message, why);
    ck_assert_int_eq(urGetAdapterLastRecord(bad, &record), wanted);
    assert_declined(urDescribeAdapter(bad, &description), wanted, why);
    assert_declined(urGetPlatforms(bad, 0, NULL, &count), wanted, why);
    assert_declined(urProbeBackend(bad), wanted, why);
    assert_declined(urEnableCapture(bad), wanted, why);
    assert_declined(urPrepareLaunch(bad), wanted, why);
    assert_declined(urSetAdapterOption(bad, "name", "value"), wanted, why);
    if (bad) {
        assert_declined(urSetLoggerCallback(bad, NULL, NULL, UR_LOGGER_LEVEL_INFO), wanted, why);
        assert_declined(urSetLoggerCallbackLevel(bad, UR_LOGGER_LEVEL_INFO), wanted, why);
        assert_declined(urGetLoggerLevel(bad, &level), wanted, why);
    }
    assert_untouched(mock);
}

TEST(null_pointers_are_refused_by_name)
{
    ur_platform_handle_t mock = fail_once();
    ur_adapter_handle_t adapter = adapter_named("mock");
    const ur_record_t *record;
    uint64_t cursor = 0;
    uint32_t count;

    ck_assert_int_eq(urGetLastResult(mock, NULL), NULL_POINTER);
    ck_assert_int_eq(urGetLastRecord(mock, NULL), NULL_POINTER);
    ck_assert_int_eq(urGetAdapterLastResult(adapter, NULL), NULL_POINTER);
    ck_assert_int_eq(urGetAdapterLastRecord(adapter, NULL), NULL_POINTER);
    ck_assert_int_eq(urGetThreadLastResult(NULL), NULL_POINTER);
    ck_assert_int_eq(urGetThreadLastRecord(NULL), NULL_POINTER);
    assert_declined(urWrapLastResult(mock, NULL), NULL_POINTER, "format is NULL");
    assert_declined(urGetHistory(0, 0, NULL, NULL), NULL_POINTER, "count is NULL");
    assert_declined(urGetHistory(0, 1, NULL, &count), NULL_POINTER, "records is NULL");
    assert_declined(urCreateSnapshot(NULL, &record), NULL_POINTER, "record is NULL");
    assert_declined(urCreateSnapshot(record_of(mock), NULL), NULL_POINTER, "snapshot is NULL");
    assert_declined(urRestoreSnapshot(NULL), NULL_POINTER, "snapshot is NULL");
    assert_declined(urSaveLastResult(mock, NULL), NULL_POINTER, "saved is NULL");
    assert_declined(urRestoreLastResult(NULL), NULL_POINTER, "saved is NULL");
    assert_declined(urReadJournal(NULL, &record, NULL), NULL_POINTER, "cursor is NULL");
    assert_declined(urReadJournal(&cursor, NULL, NULL), NULL_POINTER, "snapshot is NULL");
    assert_declined(urFindAdapter("mock", NULL), NULL_POINTER, "adapter is NULL");
    assert_declined(urDescribeAdapter(adapter, NULL), NULL_POINTER, "description is NULL");
    assert_declined(urListAdapters(NULL, NULL), NULL_POINTER, "visit is NULL");
    assert_declined(urGetPlatforms(adapter, 1, NULL, &count), NULL_POINTER, "platforms is NULL");
    assert_declined(urGetPlatforms(adapter, 0, NULL, NULL), NULL_POINTER, "count is NULL");
    assert_declined(urGetPlatformName(mock, NULL), NULL_POINTER, "name is NULL");
    assert_declined(urGetPlatformAdapter(mock, NULL), NULL_POINTER, "adapter is NULL");
    assert_declined(urSetAdapterOption(adapter, "name", NULL), NULL_POINTER, "value is NULL");
    assert_declined(urGetLoggerLevel(adapter, NULL), NULL_POINTER, "level is NULL");
    assert_declined(urEndLogCapture(NULL), NULL_POINTER, "text is NULL");
    assert_declined(urObserveRecords(NULL), NULL_POINTER, "observer is NULL");
    assert_declined(urAttachAdapter(NULL), NULL_POINTER, "table is NULL");
    assert_declined(urRecordCheck(NULL, 1, NULL), NULL_POINTER, "site is NULL");
    assert_declined(urFindAdapter(NULL, &adapter), NULL_POINTER, "name is NULL");
    urReleaseSnapshot(NULL);
    assert_untouched(mock);
}

TEST(levels_out_of_range_are_refused)
{
    const ur_result_t wanted = UR_RESULT_ERROR_INVALID_ENUMERATION;

    assert_declined(urSetLoggerCallback(NULL, NULL, NULL, (ur_logger_level_t)5), wanted,
                    "level is 5");
    assert_declined(urSetLoggerCallbackLevel(NULL, (ur_logger_level_t)-1), wanted, "level is -1");
    assert_declined(urBeginLogCapture((ur_logger_level_t)9), wanted, "level is 9");
}

TEST(record_of_a_bad_query_cannot_be_restored)
{
    ur_platform_handle_t mock = fail_once();
    const ur_record_t *record;

    urGetLastRecord(NULL, &record);
    assert_declined(urRestoreSnapshot(record), BAD_VALUE,
                    "from no adapter: urlast: the platform is NULL");
    assert_untouched(mock);
}

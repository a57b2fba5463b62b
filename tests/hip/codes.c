/* Where HIP's codes differ from the CUDA codes that have the same numbers. */
#include "backends/support.h"

#include <urlast/hip.h>

static const struct {
    int64_t value;
    const char *name, *says;
    ur_result_t result;
} differences[] = {
    {303, "hipErrorSharedObjectInitFailed", "code object", UR_RESULT_ERROR_INVALID_BINARY},
    {500, "hipErrorNotFound", "allocation", UR_RESULT_ERROR_ADAPTER_SPECIFIC},
    {709, "hipErrorContextIsDestroyed", "stream", UR_RESULT_ERROR_ADAPTER_SPECIFIC},
    {719, "hipErrorLaunchFailure", "launch bounds", UR_RESULT_ERROR_ADAPTER_SPECIFIC},
    /* These are newer than the headers that the other tests read. */
    {911, "hipErrorInvalidChannelDescriptor", "channel",
     UR_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR},
    {912, "hipErrorInvalidTexture", "texture", UR_RESULT_ERROR_INVALID_MEM_OBJECT},
    {914, "hipErrorInvalidResourceType", "type", UR_RESULT_ERROR_INVALID_ARGUMENT},
    {915, "hipErrorInvalidResourceConfiguration", "split", UR_RESULT_ERROR_INVALID_ARGUMENT},
    {916, "hipErrorStreamDetached", "detached", UR_RESULT_ERROR_INVALID_QUEUE},
    {1054, "hipErrorInvalidClusterSize", "cluster", UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE},
};

TEST_EACH(code_has_hips_name_and_meaning, COUNT(differences))
{
    UR_CHECK_HIP((int)differences[_i].value);

    const ur_record_t *record = last_record("hip");

    ck_assert_str_eq(record->native_name, differences[_i].name);
    ck_assert_int_eq(record->result, differences[_i].result);
    assert_contains(strchr(record->message, ')'), differences[_i].says);
}

TEST(only_a_bad_address_is_said_to_lose_the_context)
{
    const ur_adapter_description_t *hip;

    assert_ok(urDescribeAdapter(adapter_named("hip"), &hip));
    for (size_t i = 0; i < hip->code_sets->count; i++) {
        const ur_code_t *code = &hip->code_sets->codes[i];
        bool is_sticky = code->value == 700;

        ck_assert_msg((code->result == UR_RESULT_ERROR_DEVICE_LOST) == is_sticky, "%s", code->name);
        ck_assert_msg((strstr(code->description, "context is lost") != NULL) == is_sticky, "%s",
                      code->name);
    }
}

TEST(no_description_names_nvidias_tools)
{
    static const char *const foreign[] = {"cuda", "nvidia", "nvrtc", "ptx", "builtins library"};
    const ur_adapter_description_t *hip;

    assert_ok(urDescribeAdapter(adapter_named("hip"), &hip));
    for (const ur_code_set_t *set = hip->code_sets; set < hip->code_sets + hip->code_set_count;
         set++)
        for (size_t i = 0; i < set->count; i++)
            for (size_t word = 0; word < COUNT(foreign); word++)
                ck_assert_msg(!strcasestr(set->codes[i].description, foreign[word]), "%s: %s",
                              set->codes[i].name, set->codes[i].description);
}

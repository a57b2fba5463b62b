/* The real Comgr. */
#include "backends/support.h"

#include <amd_comgr.h>
#include <urlast/hip.h>

static amd_comgr_action_info_t info;
static amd_comgr_data_set_t inputs, results;

static void prepare(const char *source, bool logging)
{
    amd_comgr_data_t data;

    ck_assert(!amd_comgr_create_data(AMD_COMGR_DATA_KIND_SOURCE, &data) &&
              !amd_comgr_set_data(data, strlen(source), source) &&
              !amd_comgr_set_data_name(data, "kernel.cl") && !amd_comgr_create_data_set(&inputs) &&
              !amd_comgr_data_set_add(inputs, data) && !amd_comgr_release_data(data));
    ck_assert(!amd_comgr_create_action_info(&info) &&
              !amd_comgr_action_info_set_language(info, AMD_COMGR_LANGUAGE_OPENCL_1_2) &&
              !amd_comgr_action_info_set_isa_name(info, "amdgcn-amd-amdhsa--gfx900") &&
              !amd_comgr_action_info_set_logging(info, logging));
    if (!results.handle)
        ck_assert(!amd_comgr_create_data_set(&results));
}

static amd_comgr_status_t compile(void)
{
    amd_comgr_status_t status =
        amd_comgr_do_action(AMD_COMGR_ACTION_COMPILE_SOURCE_TO_BC, info, inputs, results);

    amd_comgr_destroy_data_set(inputs);
    amd_comgr_destroy_action_info(info);
    return status;
}

TEST_EACH(action_log_is_attached, 2)
{
    if (_i)
        enable_capture("hip");
    prepare("int f(void) { return undeclared; }", true);
    ck_assert_int_eq(UR_CHECK_COMGR_BUILD(results, compile()), AMD_COMGR_STATUS_ERROR);
    assert_failure("hip", _i ? "amd_comgr_do_action" : "compile", 1, "AMD_COMGR_STATUS_ERROR");
    assert_contains(last_record("hip")->message, "use of undeclared identifier 'undeclared'");
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

TEST(reused_result_set_gives_the_newest_log)
{
    enable_capture("hip");
    prepare("int f(void) { return earlier; }", true);
    compile();
    prepare("int f(void) { return later; }", true);
    compile();
    assert_contains(last_record("hip")->message, "'later'");
    prepare("int f(void) { return unlogged; }", false);
    compile();
    assert_lacks(last_record("hip")->message, "'later'");
}
END_TEST

TEST(logging_is_left_off_and_the_message_says_so)
{
    size_t logs;

    enable_capture("hip");
    prepare("int f(void) { return undeclared; }", false);
    compile();
    assert_contains(last_record("hip")->message, "amd_comgr_action_info_set_logging");
    amd_comgr_action_data_count(results, AMD_COMGR_DATA_KIND_LOG, &logs);
    ck_assert_uint_eq(logs, 0);
}
END_TEST

TEST(rejected_handles_are_not_touched)
{
    size_t major, minor;

    enable_capture("hip");
    amd_comgr_get_version(&major, &minor);
    amd_comgr_do_action(AMD_COMGR_ACTION_COMPILE_SOURCE_TO_BC, info, inputs,
                        (amd_comgr_data_set_t){8});
    assert_failure("hip", "amd_comgr_do_action", 2, "AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT");
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

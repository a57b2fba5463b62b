/* A scope never passes over a backend that it cannot see. */
#include "fixture.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <urlast/adapter.h>

static int times_enabled;

static ur_result_t count_enabling(void)
{
    times_enabled++;
    return UR_RESULT_SUCCESS;
}

TEST(scope_switches_on_the_hook_of_any_adapter)
{
    static ur_adapter_link_t link = {.log_level = UR_LOGGER_LEVEL_QUIET};
    static const ur_adapter_ops_t ops = {.abi = UR_ADAPTER_ABI,
                                         .size = sizeof ops,
                                         .name = "other",
                                         .link = &link,
                                         .enable_capture = count_enabling};

    ck_assert_int_eq(urAttachAdapter(&ops), UR_RESULT_SUCCESS);
    urBeginTestScope();
    UR_ASSERT_NO_FAILURE(urBeginTestScope());
    ck_assert_int_eq(times_enabled, 1);
}

/* A library with the backend's name is all that a scope goes by. */
static void load_stand_in(const char *name)
{
    ck_assert_int_eq(run("cc -shared -x c /dev/null -o %s", scratch_path(name)).status, 0);
    ck_assert_ptr_nonnull(dlopen(scratch_path(name), RTLD_NOW));
}

static const char *const backends[][2] = {{"opencl", "libOpenCL.so.1"},
                                          {"cuda", "libcudart.so.12"},
                                          {"hip", "libamdhip64.so.6"},
                                          {"level_zero", "libze_loader.so.1"}};

TEST_EACH(scope_fails_once_a_backend_whose_adapter_is_broken_comes_into_use, COUNT(backends))
{
    write_file(scratch_path(format("liburlast_%s.so", backends[_i][0])), "no library");
    setenv("URLAST_ADAPTER_PATH", scratch_path(""), 1);

    ur_test_scope_t scope = urBeginTestScope();

    UR_ASSERT_NO_FAILURE(scope);
    load_stand_in(backends[_i][1]);
    ck_assert(!urMatchNoFailure(scope));
    assert_contains(
        urGetTestingError(),
        format("but %s is in use and its failures cannot be seen: cannot load", backends[_i][0]));
}

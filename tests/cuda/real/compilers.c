/* NVIDIA's NVRTC and nvJitLink. Each test runs with a check macro, then with capture alone. */
#include "backends/support.h"

#include <nvJitLink.h>
#include <nvrtc.h>
#include <urlast/cuda.h>

static nvrtcProgram program;
static nvJitLinkHandle linker;

static void compile(bool hooked, const char *source, const char *option)
{
    ck_assert_int_eq(nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL), 0);
    if (hooked) {
        enable_capture("cuda");
        nvrtcCompileProgram(program, 1, &option);
    } else {
        UR_CHECK_NVRTC_BUILD(program, nvrtcCompileProgram(program, 1, &option));
    }
    nvrtcDestroyProgram(&program);
}

TEST_EACH(compile_log_is_attached, 2)
{
    compile(_i, "__global__ void k() { undeclared = 1; }", "-std=c++17");
    assert_failure("cuda", "nvrtcCompileProgram", 6, "NVRTC_ERROR_COMPILATION");
    assert_contains(last_record("cuda")->message,
                    "\nkernel.cu(1): error: identifier \"undeclared\"");
}
END_TEST

TEST_EACH(bad_option_is_named, 2)
{
    compile(_i, "", "--no-such-option");
    assert_failure("cuda", "nvrtcCompileProgram", 5, "NVRTC_ERROR_INVALID_OPTION");
    assert_contains(last_record("cuda")->message, "--no-such-option");
}
END_TEST

TEST(null_program_is_not_asked_for_a_log)
{
    enable_capture("cuda");
    UR_CHECK_NVRTC_BUILD(NULL, nvrtcCompileProgram(NULL, 0, NULL));
    assert_failure("cuda", "nvrtcCompileProgram", 4, "NVRTC_ERROR_INVALID_PROGRAM");
    ck_assert_ptr_nonnull(nvrtcGetErrorString(NVRTC_SUCCESS));
    ck_assert_uint_eq(records_made(), 1);
}
END_TEST

TEST_EACH(link_log_is_attached, 2)
{
    static const char ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\nnonsense;\n";
    const char *option = "-arch=sm_80";

    ck_assert_int_eq(nvJitLinkCreate(&linker, 1, &option), NVJITLINK_SUCCESS);
    if (_i) {
        enable_capture("cuda");
        nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx, sizeof ptx, "bad.ptx");
    } else {
        UR_CHECK_NVJITLINK_BUILD(
            linker, nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx, sizeof ptx, "bad.ptx"));
    }
    assert_failure("cuda", "nvJitLinkAddData", 4, "NVJITLINK_ERROR_PTX_COMPILE");
    assert_contains(last_record("cuda")->message, "nonsense");
    nvJitLinkDestroy(&linker);
}
END_TEST

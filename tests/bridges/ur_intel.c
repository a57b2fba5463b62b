/* The ur bridge on DPC++ 2025.3.2, which is in the prefix $DPCPP. */
#include "core/fixture.h"

static struct outcome succeed(const char *settings, const char *command)
{
    struct outcome outcome = run("%s %s", settings, build_path(command));

    ck_assert_msg(outcome.status == 0, "status %d: %s", outcome.status, outcome.err);
    return outcome;
}

TEST(sycl_program_that_does_nothing_wrong_has_no_result)
{
    ck_assert_str_eq(succeed("", "tests/sycl-failures none").out, "urlast: UR_RESULT_SUCCESS: \n");
}

TEST(null_from_malloc_device_comes_back_with_its_cause)
{
    const char *out = succeed("", "tests/sycl-failures allocation").out;

    assert_contains(
        out, "sycl: (nil)\nurlast: UR_RESULT_ERROR_INVALID_BUFFER_SIZE: clDeviceMemAllocINTEL: ");
    assert_contains(out, "1125899906842624");
}

TEST(launch_that_fails_on_a_worker_comes_back_with_its_cause)
{
    const char *out = succeed("", "tests/sycl-failures worker").out;

    assert_contains(out, "urlast: UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE: on thread ");
    assert_contains(out, "clEnqueueNDRangeKernel: CL_INVALID_WORK_GROUP_SIZE (-54): ");
    assert_contains(out, "1048576");
}

TEST(device_sanitizer_still_works_when_the_bridge_comes_first)
{
    assert_contains(run("%s", build_path("tests/sycl-sanitized")).err,
                    "DeviceSanitizer: out-of-bounds-access");
}

TEST(adapter_specific_error_with_no_text_gets_a_cause_and_the_log_is_forwarded)
{
    struct outcome outcome = succeed("URLAST_LOG_UR=debug", "tests/ur-direct");

    assert_contains(outcome.out, "launch returned 66; urlast: ");
    assert_contains(outcome.out, "CL_INVALID_KERNEL_ARGS (-52): kernel 'fill'");
    assert_contains(outcome.err, "] ur error: ");
}

TEST(intels_own_text_is_given_when_it_is_the_newer)
{
    assert_contains(succeed("URLAST_INJECT=opencl:clCreateKernel=CL_INVALID_KERNEL_DEFINITION",
                            "tests/ur-direct")
                        .out,
                    "urKernelCreate returned 66; urlast: UR_RESULT_ERROR_ADAPTER_SPECIFIC: "
                    "clCreateKernel failed with CL_INVALID_KERNEL_DEFINITION: clCreateKernel: ");
}

TEST(shared_types_have_intels_values_and_headers_go_in_either_order)
{
    static const char *const compilers[] = {"gcc -std=c11", "clang -std=c2x", "g++ -x c++",
                                            "clang++ -x c++ -std=c++14"};
    const char *source = scratch_path("both.c");

    for (size_t i = 0; i < 2 * COUNT(compilers); i++) {
        write_file(
            source,
            format("#include <stdbool.h>\n#include <assert.h>\n#include <%s>\n#include <%s>\n"
                   "#define SAME(name, value) static_assert(name == value, #name);\n"
                   "UR_FOR_EACH_RESULT(SAME) SAME(UR_LOGGER_LEVEL_DEBUG, 0) "
                   "SAME(UR_LOGGER_LEVEL_QUIET, 4)\n",
                   i % 2 ? "ur_api.h" : "urlast/adapter.h",
                   i % 2 ? "urlast/adapter.h" : "ur_api.h"));

        struct outcome outcome = run("%s -fsyntax-only -Wall -Werror -Wno-deprecated-declarations "
                                     "-Iinclude -isystem $DPCPP/include %s",
                                     compilers[i / 2], source);

        ck_assert_msg(outcome.status == 0, "%s: %.2000s", compilers[i / 2], outcome.err);
    }
}

TEST(no_symbol_clashes_with_intels)
{
    struct outcome both = run("for library in $DPCPP/lib/libur_loader.so %s/liburlast*.so; do "
                              "nm -D --defined-only -j --without-symbol-versions $library | grep "
                              "^ur; done | sort | uniq -c",
                              build_path("lib"));

    assert_contains(both.out, " 1 urAdapterGetLastError\n");
    assert_contains(both.out, " 1 urGetLastResult\n");
    assert_lacks(both.out, " 2 ");
}

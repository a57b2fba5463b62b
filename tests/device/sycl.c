/* Our modules in place of Intel's, under the DPC++ in the folder that DPCPP_PREFIX names. */
#include "compilers.h"
#include "support/suite.h"
#include "trace_file.h"

#include <stdbool.h>

#define ICPX "\"$DPCPP_PREFIX/bin/icpx\" -fsycl -fsycl-instrument-device-code -Iinclude"

/* An object with a module as its device half. Linked in, it comes before Intel's own libraries. */
static char *bundle(const char *module)
{
    char *object = scratch_path(format("%s.o", module));

    SUCCEED(
        "cc -c -x c /dev/null -o %s.host && \"$DPCPP_PREFIX/bin/compiler/clang-offload-bundler\" "
        "-type=o -targets=sycl-spir64-unknown-unknown,host-x86_64-unknown-linux-gnu "
        "-input=%s/%s -input=%s.host -output=%s",
        object, build_path("lib/urlast/device"), module, object, object);
    return object;
}

static void build_program(const char *options)
{
    const char *libraries = build_path("lib");
    const char *warnings = SUCCEED(
        ICPX " " KERNELS
             "instrumented.cpp %s %s -L%s -lurlast-device -lurlast -Wl,-rpath,%s -o %s 2>&1",
        options, bundle("itt-collector.bc"), libraries, libraries, scratch_path("program"));

    ck_assert_str_eq(warnings, "");
}

static struct outcome run_program(bool switched_on)
{
    return run("%s %s %s", switched_on ? "INTEL_ENABLE_OFFLOAD_ANNOTATIONS=1" : "",
               scratch_path("program"), scratch_path("trace.json"));
}

/* With Intel's wrappers, and then with ours. */
TEST_EACH(the_collector_gets_each_event_that_the_compiler_inserts, 2)
{
    static const char *const events[] = {"wi_start",        "wg_barrier",       "wi_resume",
                                         "atomic_op_start", "atomic_op_finish", "wi_finish"};

    build_program(
        _i ? format("%s %s", bundle("itt-user-wrappers.bc"), bundle("itt-compiler-wrappers.bc"))
           : "");

    struct outcome outcome = run_program(true);

    ck_assert_msg(outcome.status == 0, "%s", outcome.err);

    const char *summary = trace_file_summary(scratch_path("trace.json"));
    char *address = strstr(outcome.out, "total 16 at ");

    assert_contains(outcome.out, "item 5 x 0.5\n");
    ck_assert_ptr_nonnull(address);
    address += strlen("total 16 at ");
    ck_assert_uint_eq(
        count_of(summary, format("\"%s\",\"op_type\":\"update\",\"mem_order\":\"relaxed\"",
                                 strsep(&address, "\n"))),
        32);
    for (size_t event = 0; event < COUNT(events); event++)
        for (int item = 0; item < 16; item++)
            assert_contains(summary, format("work-group (%d, 0, 0): X %s {\"wi_id\":%d", item / 4,
                                            events[event], item));
    ck_assert_uint_eq(count_of(summary, ": X "), 96);

    ck_assert_int_eq(run_program(false).status, 0);
    ck_assert_str_eq(trace_file_summary(scratch_path("trace.json")), "");
}
END_TEST

TEST(the_self_test_fails_when_kernels_are_split_apart)
{
    build_program("-fsycl-device-code-split=per_kernel");
    assert_contains(run_program(true).err, "the ITT collector failed its self-test");
}
END_TEST

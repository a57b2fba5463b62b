/* Unmodified OpenCL programs of our own, on PoCL. */
#include "tool/tool.h"

#define BUFFERS build_path("tests/buffers")
#define LAUNCHER build_path("tests/launcher")

TEST(site_is_the_program_s_line_and_not_the_c_plus_plus_wrapper_s)
{
    struct outcome outcome = run("%s run -- %s", URLAST, LAUNCHER);

    ck_assert_str_eq(outcome.out, "0\n-54\n");
    assert_contains(
        outcome.err,
        "urlast: clEnqueueNDRangeKernel: CL_INVALID_WORK_GROUP_SIZE (-54): kernel 'idle'");
    assert_contains(outcome.err, "\n  at demo::launch(cl::CommandQueue&, cl::Kernel&, ");
    assert_contains(outcome.err, format("(%s)\n    via cl::CommandQueue::enqueueNDRangeKernel(",
                                        marked_line("launcher.cpp", "launch")));
    assert_contains(outcome.err, ")\nurlast: 1 failure\n");
}
END_TEST

TEST(sync_finishes_each_launch_before_it_returns)
{
    char *start = format("OPENCL_LAYERS=%s %s run", build_path("tests/user-layer.so"), URLAST);

    assert_lacks(run("%s -- %s", start, LAUNCHER).err, "layer: finish\nurlast: clEnqueue");
    assert_contains(run("%s --sync -- %s", start, LAUNCHER).err,
                    "layer: finish\nurlast: clEnqueue");
}
END_TEST

TEST(user_s_layer_runs_and_is_not_the_site)
{
    char *layer = build_path("tests/user-layer.so");

    /* The last layer listed is the first to be called. */
    char *err =
        run("%s run -- sh -c 'OPENCL_LAYERS=$OPENCL_LAYERS:%s exec %s 1 0'", URLAST, layer, BUFFERS)
            .err;

    assert_contains(
        err, format("  at main (%s)\nlayer: no buffer\n", marked_line("buffers.c", "buffer")));
    err = run("OPENCL_LAYERS=%s %s run -- %s 1 0", layer, URLAST, BUFFERS).err;
    assert_contains(err, "layer: no buffer\n");
    assert_contains(err, marked_line("buffers.c", "buffer"));
}
END_TEST

TEST(million_real_failures_take_five_lines)
{
    struct outcome outcome = run("%s run -- %s 1000000 0", URLAST, BUFFERS);

    ck_assert_str_eq(outcome.out, "made 0, error -61\n");
    ck_assert_uint_eq(count_of(outcome.err, "\n"), 5);
    assert_contains(outcome.err,
                    "\n    1000000 x clCreateBuffer: CL_INVALID_BUFFER_SIZE at main (");
}
END_TEST

TEST(no_vendor_is_explained)
{
    struct outcome outcome =
        run("OCL_ICD_VENDORS=%s %s run -- %s 1 1", scratch_path(""), URLAST, BUFFERS);

    assert_contains(outcome.err, "clGetPlatformIDs: CL_PLATFORM_NOT_FOUND_KHR (-1001): ");
    assert_contains(outcome.err, "\n  at main (");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(run("OCL_ICD_VENDORS=%s %s list", scratch_path(""), URLAST).out,
                    scratch_path(""));
    assert_contains(run("%s list", URLAST).out, "    platform: Portable Computing Language\n");
}
END_TEST

static const char *const rules[][2] = {
    {"opencl:clCreateBuffer@2=CL_OUT_OF_RESOURCES", "made 2, error -5\n"},
    {"OpenCL: clcreatebuffer @2+ = mem_object_allocation_failure;", "made 1, error -4\n"},
    {"clCreateBuffer=-6", "made 0, error -6\n"},
};

TEST_EACH(injected_failure_looks_real_to_the_program, COUNT(rules))
{
    struct outcome outcome = run("%s run --inject '%s' -- %s 3 64", URLAST, rules[_i][0], BUFFERS);

    ck_assert_str_eq(outcome.out, rules[_i][1]);
    assert_contains(outcome.err, "injected");
    ck_assert_str_eq(run("URLAST_INJECT='%s' OPENCL_LAYERS=%s %s 3 64", rules[_i][0],
                         build_path("lib/urlast/liburlast_opencl.so"), BUFFERS)
                         .out,
                     rules[_i][1]);
}
END_TEST

TEST(misspelt_rule_is_refused_before_the_program_starts)
{
    struct outcome outcome = run("%s run --inject opencl:clCreateBufer -- echo ran", URLAST);

    assert_contains(outcome.err, "the nearest is clCreateBuffer\n");
    ck_assert_str_eq(outcome.out, "");
    assert_contains(run("URLAST_INJECT=clFinish=CL_OUT_OF_RESOURCE %s run true", URLAST).err,
                    "the nearest is CL_OUT_OF_RESOURCES\n");
    assert_contains(run("%s run --inject clFinish=54 true", URLAST).err,
                    "the nearest is CL_INVALID_WORK_GROUP_SIZE\n");
}
END_TEST

TEST(sweep_finds_the_results_that_the_program_never_reads)
{
    struct outcome outcome = run("%s sweep -- %s 2 64", URLAST, BUFFERS);

    assert_contains(outcome.out, "\nignored    opencl:clReleaseMemObject@2 ");
    assert_contains(outcome.out, "\nreported   opencl:clGetPlatformIDs@1 ");
    assert_contains(outcome.out, "exit 0: made 1, error -5\n");
    assert_contains(outcome.out, "\n8 runs: 0 crashed, 0 hung, 3 ignored, 5 reported\n");
}
END_TEST

static const char *const spellings[] = {"opencl -54",
                                        "-54",
                                        "opencl -- -54",
                                        "OpenCL -0x36",
                                        "opencl 0xFFFFFFCA",
                                        "opencl 4294967242",
                                        "opencl '(-54)'",
                                        "opencl \u221254",
                                        "cl_invalid_work_group_size",
                                        "opencl 'invalid work group size'"};

TEST_EACH(negative_code_is_no_option, COUNT(spellings))
{
    assert_contains(run("%s explain %s", URLAST, spellings[_i]).out,
                    "opencl: CL_INVALID_WORK_GROUP_SIZE (-54)\n"
                    "    unified result: UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE (15)\n"
                    "    the local size");
}
END_TEST

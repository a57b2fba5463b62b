/* Debian's OpenCL programs give the same results with the tool as without it. */
#include "tool/tool.h"

#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>

/* PoCL takes the size of its device from what memory is free. */
#define STEADY "POCL_MEMORY_LIMIT=1"

static bool wants_all(void)
{
    return getenv("ALL_PROGRAMS") != NULL;
}

/* `filter` is a sed script that drops what differs between any two runs. Returns the failures. */
static json_t *compare(const char *command, const char *filter)
{
    const char *json = scratch_path("json");
    const char *bare = scratch_path("bare"), *watched = scratch_path("watched");
    const char *errors = scratch_path("errors");
    const char *ending = format("2>%s; echo status $?; } | sed -E '%s'", errors, filter);

    run("{ " STEADY " %s %s >%s", command, ending, bare);
    run("{ " STEADY " %s run --json %s -- %s %s >%s", URLAST, json, command, ending, watched);
    assert_lacks(read_file(bare), "status 127");
    assert_lacks(read_file(errors), "is not watched");

    struct outcome difference = run("diff %s %s", bare, watched);

    ck_assert_msg(difference.status == 0, "%s differs:\n%.3000s", command, difference.out);
    return read_json_lines(json);
}

TEST(clinfo_prints_the_same)
{
    json_t *failures = compare("clinfo --all-props", "/[Cc]lock frequency/d");

    ck_assert_uint_gt(json_array_size(failures), 0);
}
END_TEST

TEST(clpeak_runs_the_same_tests)
{
    compare(wants_all() ? "clpeak --global-bandwidth --compute-sp --kernel-latency"
                        : "clpeak --kernel-latency",
            "s/: +([0-9.]+|inf)/: N/");
}
END_TEST

TEST(pyopencl_computes_and_raises_the_same)
{
    const char *command = "/usr/bin/python3 tests/tool/programs/arrays.py";
    json_t *failures = compare(command, "");

    ck_assert_str_eq(run("%s", command).out, "285\n-54\n");
    ck_assert_uint_eq(json_array_size(failures), 1);
    assert_contains(json_text(json_array_get(failures, 0), "message"), "kernel 'square'");
}
END_TEST

TEST(ffmpeg_s_filters_give_the_same_frames)
{
    const char *command = "ffmpeg -v error -init_hw_device opencl=gpu -filter_hw_device gpu "
                          "-f lavfi -i testsrc=size=64x64:rate=3:duration=1 -vf "
                          "format=yuv420p,hwupload,avgblur_opencl,sobel_opencl,transpose_opencl,"
                          "hwdownload,format=yuv420p -f framemd5 -";

    if (run("command -v ffmpeg").status != 0)
        skip_test("it needs ffmpeg, which make deps leaves out for its size");
    compare(command, "");
    assert_contains(read_file(scratch_path("bare")), "status 0");
}
END_TEST

TEST(piglit_s_api_tests_end_the_same)
{
    const char *names = wants_all()
                            ? "{api,custom}-*"
                            : "api-{create-buffer,create-image,create-kernel,enqueue-copy-*,get-"
                              "device-ids,get-event-info,retain_release-context,set-kernel-arg}";
    size_t failures = 0;
    glob_t tests;

    ck_assert_int_eq(glob(format("/usr/lib/*/piglit/bin/cl-%s", names), GLOB_BRACE, NULL, &tests),
                     0);
    for (size_t i = 0; i < tests.gl_pathc; i++)
        failures +=
            json_array_size(compare(tests.gl_pathv[i], "s/tempfile_[^.]*|0x[0-9a-f]{8,}//g"));
    globfree(&tests);
    ck_assert_uint_gt(failures, 50);
}
END_TEST

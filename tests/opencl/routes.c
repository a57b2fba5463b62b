/* Capture where the layer alone does not reach. */
#include "fixture.h"

#include <unistd.h>
#include <urlast/tool.h>

TEST_EACH(capture_may_begin_after_opencl_has_started, COUNT(drivers))
{
    install_drivers();
    use_platform(drivers[_i]);

    cl_mem earlier = new_buffer(8);

    ck_assert_int_eq(urEnableCapture(adapter), UR_RESULT_SUCCESS);
    EXPECT(clCreateBuffer(context, 0, 0, NULL, NULL), "size is 0");
    ck_assert(last_record()->flags & UR_RECORD_HOOKED);
    ck_assert_int_eq(clEnqueueReadBuffer(queue, earlier, CL_TRUE, 0, 9, host, NO_EVENTS),
                     CL_INVALID_VALUE);
    ck_assert_str_eq(last_record()->call, "clEnqueueReadBuffer");
    assert_lacks(last_record()->message, "released");
    assert_lacks(last_record()->message, "not a live");
}
END_TEST

TEST(null_handle_before_opencl_has_started_is_seen_once_and_starts_nothing)
{
    uint32_t count;

    install_drivers();
    enable_capture();
    EXPECT(clFinish(NULL), "command_queue is NULL");
    assert_lacks(run("cat /proc/%d/maps", getpid()).out, "libpocl");
    use_platform(POCL);

    uint64_t mark = urMarkHistory();

    EXPECT(clFinish(NULL), "command_queue is NULL");
    urGetHistory(mark, 0, NULL, &count);
    ck_assert_uint_eq(count, 1);
}
END_TEST

TEST(extension_function_with_no_wrapper_is_recorded)
{
    start(POCL);

    cl_int (*set_size)(cl_mem, cl_mem) =
        clGetExtensionFunctionAddressForPlatform(platform, "clSetContentSizeBufferPoCL");

    ck_assert_int_eq(set_size(NULL, NULL), CL_INVALID_MEM_OBJECT);
    ck_assert_str_eq(last_record()->call, "clSetContentSizeBufferPoCL");
    ck_assert_int_eq(last_record()->native, CL_INVALID_MEM_OBJECT);
}
END_TEST

/* Runs the program that opens loaders, and expects each of its failures once, with its cause. */
static void expect_each_failure(const char *settings, const char *loaders, size_t count)
{
    skip_if_sanitized("a sanitizer keeps a closed library loaded");
    ck_assert_int_eq(urPrepareLaunch(adapter), UR_RESULT_SUCCESS);

    struct outcome watched =
        run("URLAST_LOG=error %s %s %s", settings, build_path("tests/opencl-reloading"), loaders);

    ck_assert_str_eq(watched.out, repeat("-61\n", count));
    ck_assert_uint_eq(count_of(watched.err, "clCreateBuffer"), count);
    ck_assert_uint_eq(count_of(watched.err, "exceeds the limit of"), count);
}

static void install_pocl_alone(void)
{
    install_drivers();
    ck_assert_int_eq(run("mkdir %s && cp /etc/OpenCL/vendors/pocl.icd %s", scratch_path("pocl"),
                         scratch_path("pocl"))
                         .status,
                     0);
    setenv("OCL_ICD_VENDORS", scratch_path("pocl/"), 1);
}

/* With the variable empty, ocl-icd loads no layer. */
static const char *const with_and_without_layer[] = {"", "OPENCL_LAYERS="};

TEST_EACH(loader_may_be_closed_and_opened_many_times, 2)
{
    install_pocl_alone();
    expect_each_failure(with_and_without_layer[_i], repeat(" -libOpenCL.so.1", 9), 9);
}
END_TEST

TEST_EACH(two_loaders_in_one_process_are_both_captured, 2)
{
    const char *copy = scratch_path("libOpenCL-1a2b3c.so.1");

    install_pocl_alone();
    ck_assert_int_eq(run("cp $(gcc -print-file-name=libOpenCL.so.1) %s", copy).status, 0);
    expect_each_failure(with_and_without_layer[_i],
                        format("libOpenCL.so.1 %s libOpenCL.so.1", copy), 3);
}
END_TEST

TEST(nvidias_loader_is_captured)
{
    const char *loader = getenv("TEST_NVIDIA_LOADER");

    if (!loader)
        skip_test("it needs NVIDIA's libOpenCL: run make deps-optional");
    install_pocl_alone();
    /* Where it is installed, its run path would give PoCL another C++ library. */
    ck_assert_int_eq(run("cp %s %s", loader, scratch_path("")).status, 0);
    expect_each_failure(format("LD_LIBRARY_PATH=%s", scratch_path("")),
                        "-libOpenCL.so.1 libOpenCL.so.1", 2);
}
END_TEST

TEST(oclgrind_in_place_of_the_loader_is_captured)
{
    skip_if_sanitized("oclgrind replaces LD_PRELOAD, which a sanitizer needs");
    install_drivers();
    ck_assert_int_eq(urPrepareLaunch(adapter), UR_RESULT_SUCCESS);

    struct outcome watched = run("URLAST_LOG=error oclgrind %s", build_path("tests/opencl-plain"));

    ck_assert_str_eq(watched.out, "0 -1\n");
    assert_contains(watched.err, "no device of type CL_DEVICE_TYPE_CUSTOM: platform 'Oclgrind'");
}
END_TEST

TEST_EACH(call_that_oclgrind_sends_back_to_the_loader_loops_as_it_does_bare, 4)
{
    skip_if_sanitized("a sanitizer may keep GCC from making tail calls");
    install_drivers();
    ck_assert_int_eq(unlink(scratch_path("vendors/pocl.icd")), 0);

    const char *command =
        format("%s %s", build_path("tests/opencl-too-new"), _i / 2 ? "queue" : "timer");
    struct outcome bare = run("%s", command);

    ck_assert_str_eq(bare.out, "still in the call\n");
    ck_assert_int_eq(urPrepareLaunch(adapter), UR_RESULT_SUCCESS);

    struct outcome watched = run("%s %s", with_and_without_layer[_i % 2], command);

    ck_assert_int_eq(watched.status, 0);
    ck_assert_str_eq(watched.out, bare.out);
}
END_TEST

/* Getting the layer loaded, and what works without it. */
#include "fixture.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <urlast/tool.h>

static const char broken_source[] = "kernel void shift(global int *p) { *p = HALO_WIDTH; }";

static const char *adapter_path(void)
{
    return build_path("lib/urlast/liburlast_opencl.so");
}

TEST(a_program_passes_its_own_platform_to_the_query)
{
    const char *message;

    start(POCL);
    ck_assert_int_eq(urGetLastResult((ur_platform_handle_t)platform, &message), UR_RESULT_SUCCESS);
    ck_assert_int_eq(clBuildProgram(new_program(broken_source), 0, NULL, NULL, NULL, NULL),
                     CL_BUILD_PROGRAM_FAILURE);
    ck_assert_int_eq(urGetLastResult((ur_platform_handle_t)platform, &message),
                     UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE);
    assert_contains(message, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE (-11): ");
    assert_contains(message, "HALO_WIDTH");
}
END_TEST

TEST(the_record_names_the_platform_that_failed)
{
    char *message;

    install_drivers();
    enable_capture();
    for (size_t i = 0; i < COUNT(drivers); i++) {
        const char *name;

        use_platform(drivers[i]);
        EXPECT(clCreateBuffer(context, 0, 0, NULL, NULL), "size is 0");
        ck_assert_ptr_eq(last_record()->platform, platform);
        ck_assert_int_eq(urGetPlatformName(last_record()->platform, &name), UR_RESULT_SUCCESS);
        ck_assert_str_eq(name, drivers[i]);
    }

    int32_t (*old_query)(char **) =
        dlsym(dlopen(adapter_path(), RTLD_LAZY), "piPluginGetLastError");

    ck_assert_int_eq(old_query(&message), CL_INVALID_BUFFER_SIZE);
    ck_assert_str_eq(message, last_record()->message);
    EXPECT(clRetainEvent(NULL), "event is NULL");
    ck_assert_ptr_null(last_record()->platform);
}
END_TEST

TEST_EACH(check_macros_work_with_no_layer, COUNT(drivers))
{
    const ur_record_t *record;
    cl_int code;
    int evaluations = 0;

    install_drivers();
    use_platform(drivers[_i]);
    clCreateBuffer(context, 0, 0, NULL, &code);
    errno = EDOM;
    ck_assert_int_eq(UR_CHECK_CL((evaluations++, code)), CL_INVALID_BUFFER_SIZE);
    ck_assert_int_eq(errno, EDOM);
    ck_assert_int_eq(evaluations, 1);
    ck_assert_int_eq(urGetLastRecord((ur_platform_handle_t)platform, &record), UR_RESULT_SUCCESS);
    ck_assert_int_eq(record->result, UR_RESULT_ERROR_INVALID_BUFFER_SIZE);
    ck_assert_str_eq(record->file, __FILE__);

    cl_program program = new_program(broken_source);

    EXPECT(UR_CHECK_CL_BUILD(program, clBuildProgram(program, 0, NULL, NULL, NULL, NULL)),
           "clBuildProgram: CL_BUILD_PROGRAM_FAILURE (-11)", "HALO_WIDTH");
    ck_assert_ptr_eq(last_record()->platform, platform);
    EXPECT(UR_CHECK_CL_BUILD(NULL, clBuildProgram(NULL, 0, NULL, NULL, NULL, NULL)),
           "CL_INVALID_PROGRAM");
    EXPECT(UR_CHECK_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &(cl_uint){0})),
           "(CL_DEVICE_TYPE_CPU)");
}
END_TEST

TEST(a_check_and_the_layer_make_one_record)
{
    start(POCL);

    uint32_t count, line = __LINE__ + 2;

    UR_CHECK_CL(clEnqueueReadBuffer(queue, new_buffer(8), CL_TRUE, 0, 9, host, NO_EVENTS));
    urGetHistory(0, 0, NULL, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert_uint_eq(last_record()->line, line);
    assert_contains(last_record()->message, "past the end");
}
END_TEST

TEST(enabling_in_time_does_not_start_opencl)
{
    install_drivers();
    enable_capture();
    assert_lacks(run("cat /proc/%d/maps", getpid()).out, "libpocl");
    use_platform(POCL);
    ck_assert_int_eq(urEnableCapture(adapter), UR_RESULT_SUCCESS);
}
END_TEST

TEST(children_inherit_the_users_layer_and_ours)
{
    start(POCL);
    ck_assert_str_eq(run("printf %%s \"$OPENCL_LAYERS\"").out,
                     format("%s:%s", build_path("tests/libopencl_faults.so"), adapter_path()));
}
END_TEST

static cl_int CL_API_CALL no_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    (void)room, (void)platforms, (void)count;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

TEST(newer_loaders_get_every_function_of_the_header)
{
    const cl_icd_dispatch target = {.clGetPlatformIDs = no_platforms}, *table;
    void *library = dlopen(adapter_path(), RTLD_LAZY);
    cl_int (*init)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **,
                   const cl_properties *) = dlsym(library, "clInitLayerWithProperties");
    __typeof__(clGetLayerInfo) *ask = dlsym(library, "clGetLayerInfo");
    cl_uint entries = sizeof target / sizeof(void *), given;
    char *names = run("sed -n '/^typedef struct _cl_icd_dispatch/,$p' /usr/include/CL/cl_icd.h | "
                      "grep -o 'cl[A-Z][A-Za-z0-9]*;'")
                      .out;

    MUST(ask(CL_LAYER_NAME, sizeof host, host, NULL));
    ck_assert_str_eq(host, "urlast");
    ck_assert_int_eq(ask(CL_LAYER_API_VERSION, 1, host, NULL), CL_INVALID_VALUE);
    ck_assert_int_eq(init(3, &target, &given, &table, NULL), CL_INVALID_VALUE);
    MUST(init(entries + 9, &target, &given, &table, NULL));
    ck_assert_uint_eq(given, entries);
    for (cl_uint i = 0; i < entries; i++) {
        const char *name = strsep(&names, "\n");

        if (!strstr(name, "D3D") && !strstr(name, "DX9") && !strstr(name, "clUnloadCompiler"))
            ck_assert_msg(((void *const *)table)[i], "%s is not wrapped", name);
    }
    ck_assert_int_eq(init(entries, table, &given, &table, NULL), CL_INVALID_OPERATION);
}
END_TEST

static const struct {
    const char *content, *reason;
} vendors[] = {
    {NULL, "holds no .icd file"},
    {"", "one.icd is empty"},
    {"libabsent.so.7\n", "one.icd names 'libabsent.so.7', which does not load (libabsent.so.7: "},
    {"libm.so.6\n", "'libm.so.6', which is not an OpenCL driver"},
};

static void install_broken_vendor(size_t index)
{
    install_drivers();
    mkdir(scratch_path("broken"), 0700);
    if (vendors[index].content)
        write_file(scratch_path("broken/one.icd"), vendors[index].content);
    setenv("OCL_ICD_VENDORS", scratch_path("broken"), 1);
}

TEST_EACH(no_platform_is_explained_by_a_check_and_by_the_probe, COUNT(vendors))
{
    install_broken_vendor((size_t)_i);
    EXPECT(UR_CHECK_CL(clGetPlatformIDs(0, NULL, &(cl_uint){0})), "CL_PLATFORM_NOT_FOUND_KHR",
           "OCL_ICD_VENDORS", vendors[_i].reason);
    ck_assert_int_ne(urProbeBackend(adapter), UR_RESULT_SUCCESS);
    assert_contains(urGetLoaderError(), vendors[_i].reason);
}
END_TEST

TEST_EACH(a_vendor_setting_that_leads_nowhere_is_named, 3)
{
    static const char *const settings[][3] = {
        {"OCL_ICD_VENDORS", "absent.icd", "/etc/OpenCL/vendors/absent.icd cannot be read"},
        {"OCL_ICD_VENDORS", "libabsent.so", "'libabsent.so', which does not load"},
        {"OPENCL_VENDOR_PATH", "/absent", "the vendor folder /absent cannot be read"}};

    install_drivers();
    unsetenv("OCL_ICD_VENDORS");
    setenv(settings[_i][0], settings[_i][1], 1);
    EXPECT(UR_CHECK_CL(clGetPlatformIDs(0, NULL, &(cl_uint){0})), settings[_i][0], settings[_i][2]);
}
END_TEST

static struct outcome run_prepared(void)
{
    ck_assert_int_eq(urPrepareLaunch(adapter), UR_RESULT_SUCCESS);
    return run("URLAST_LOG=1 %s", build_path("tests/opencl-plain"));
}

TEST_EACH(no_platform_is_explained_in_an_unmodified_program, COUNT(vendors))
{
    install_broken_vendor((size_t)_i);

    struct outcome bare = run("%s", build_path("tests/opencl-plain"));
    struct outcome watched = run_prepared();

    ck_assert_str_eq(bare.out, "-1001 -32\n");
    ck_assert_str_eq(watched.out, bare.out);
    assert_contains(watched.err, "clGetPlatformIDs: CL_PLATFORM_NOT_FOUND_KHR (-1001)");
    ck_assert_uint_eq(count_of(watched.err, vendors[_i].reason), 2);
}
END_TEST

TEST(with_a_platform_the_layer_alone_records)
{
    install_drivers();

    struct outcome watched = run_prepared();

    ck_assert_uint_eq(count_of(watched.err, "clGetDeviceIDs"), 1);
    ck_assert_str_eq(watched.out, "0 -1\n");
    assert_contains(watched.err, "no device of type CL_DEVICE_TYPE_CUSTOM");
}
END_TEST

TEST(rules_from_the_environment_reach_a_layer_that_is_being_loaded)
{
    install_drivers();

    struct outcome watched = run("URLAST_INJECT=opencl:clGetDeviceIDs=-6 OPENCL_LAYERS=%s %s",
                                 adapter_path(), build_path("tests/opencl-plain"));

    ck_assert_str_eq(watched.out, "0 -6\n");
    assert_lacks(watched.err, "too late");
}
END_TEST

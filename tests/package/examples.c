#include "installed.h"

#include <urlast/urlast.h>

static void build(const char *compiler, const char *example, const char *libraries)
{
    output_of(format("%s -Wall -Wextra -Wpedantic -Wconversion -Werror examples/%s -o $S/example "
                     "$(pkg-config --cflags --libs urlast) %s",
                     compiler, example, libraries));
}

TEST_EACH(moved_install_runs_the_main_job, 2)
{
    if (_i && !getenv("INSTALLED_FROM_GIT"))
        skip_test("installing from a git URL; this is not a checkout");
    use_install(_i ? "git" : "archive");
    build("cc -std=c99", "opencl.c", "-lOpenCL");

    const char *out = output_of("cd /; URLAST_LOG_LOADER=info $S/example");

    assert_contains(out, format("loaded adapter 'opencl' (%s/lib/urlast/", getenv("P")));
    assert_contains(out, "before: -11\nafter:  UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE\n");
    assert_contains(out, "undeclared identifier 'BLACK'");
    assert_contains(
        out, "clEnqueueNDRangeKernel: CL_INVALID_WORK_GROUP_SIZE (-54): kernel 'clear_plane': "
             "global size 4099 is not a multiple of local size 96 (dimension 0)\n");
    assert_contains(output_of("$P/bin/urlast run -- $S/example >/dev/null"), "global size 4099");
    assert_contains(output_of("env -u LD_LIBRARY_PATH $P/bin/urlast list"),
                    "Portable Computing Language");
}

TEST(install_with_a_space_in_its_path_captures_and_nests_with_another)
{
    use_install("archive");
    build("cc", "opencl.c", "-lOpenCL");
    output_of("cp -R $P \"$S/my prefix\"; cp -R $P $S/other; mkdir $S/no-vendors");

    const char *out = output_of("! OCL_ICD_VENDORS=$S/no-vendors \"$S/my prefix/bin/urlast\" run "
                                "/usr/bin/python3 examples/last_result.py");

    assert_contains(out, "urlast: clGetPlatformIDs: CL_PLATFORM_NOT_FOUND_KHR");
    assert_lacks(out, "not watched");
    assert_contains(output_of("unset LD_LIBRARY_PATH; $P/bin/urlast run $S/other/bin/urlast run "
                              "env LD_LIBRARY_PATH=$P/lib $S/example"),
                    "urlast: 2 failures\n");
}

TEST(second_copy_of_the_core_is_refused_and_doubles_no_report)
{
    use_install("archive");
    write_file(scratch_path("late.py"),
               "import ctypes as c, sys\n"
               "opencl, platform, adapter = c.CDLL('libOpenCL.so.1'), c.c_void_p(), c.c_void_p()\n"
               "opencl.clGetPlatformIDs(1, c.byref(platform), None)\n"
               "second = c.CDLL(sys.argv[1])\n"
               "second.urFindAdapter(b'opencl', c.byref(adapter))\n"
               "print('capture gave', second.urEnableCapture(adapter))\n"
               "opencl.clFinish(None)\n");

    const char *out = output_of("cp -R $P $S/other; $P/bin/urlast run /usr/bin/python3 $S/late.py "
                                "$S/other/lib/liburlast.so.0");

    assert_contains(out, "capture gave 1\n");
    assert_contains(out, "urlast: 1 failure\n");
}

TEST(break_is_not_swallowed_by_the_drivers_own_handler)
{
    use_install("archive");
    build("cc", "opencl.c", "-lOpenCL");

    struct outcome outcome = run("ulimit -c 0; $P/bin/urlast run --break $S/example");

    assert_contains(outcome.err, "no debugger caught the break");
    assert_lacks(outcome.err, "clEnqueueNDRangeKernel");
}

TEST(cmake_finds_the_package_and_checks_its_version)
{
    use_install("archive");
    write_file(
        scratch_path("CMakeLists.txt"),
        "cmake_minimum_required(VERSION 3.10)\nproject(user C)\n"
        "find_package(urlast 99 QUIET)\nif(urlast_FOUND)\nmessage(FATAL_ERROR too-new)\nendif()\n"
        "find_package(urlast " URLAST_VERSION " REQUIRED)\n"
        "add_executable(example host.c)\ntarget_link_libraries(example urlast::testing "
        "urlast::device)\n");
    assert_contains(output_of("unset LD_LIBRARY_PATH MAKEFLAGS; cp examples/host.c $S; cd $S; "
                              "cmake -DCMAKE_PREFIX_PATH=$P .; make; ./example"),
                    "before: -1\nafter:  UR_RESULT_ERROR_ADAPTER_SPECIFIC\n"
                    "        loading model.bin: open: ENOENT (2): No such file or directory\n");
}

TEST(runtime_reports_from_either_adapter_with_its_context)
{
    use_install("archive");
    build("cc", "runtime.c", "-lOpenCL");
    write_file(scratch_path("small.bin"), repeat("x", 512));
    write_file(scratch_path("large.bin"), repeat("x", 513));
    ck_assert_str_eq(output_of("$S/example $S/small.bin"), "");
    assert_contains(output_of("! $S/example /"), "loading /: reading layer 0: read: EISDIR (21)");
    assert_contains(
        output_of("cd $S; ! ./example large.bin"),
        "loading large.bin: uploading layer 8: clEnqueueWriteBuffer: CL_INVALID_VALUE (-30)");
    /* Releasing the NULL buffer fails too, and must not take the cause's place. */
    assert_contains(
        output_of("cd $S; ! URLAST_INJECT=opencl:clCreateBuffer=-5 ./example small.bin"),
        "loading small.bin: clCreateBuffer: CL_OUT_OF_RESOURCES (-5): injected");
}

TEST(exception_carries_the_record_across_threads)
{
    use_install("archive");
    build("c++ -std=c++11 -pthread", "exceptions.cpp", "");
    assert_contains(output_of("$S/example"), ": open: ENOENT (2): No such file or directory\n");
}

TEST(python_reaches_it_through_ctypes)
{
    use_install("archive");
    assert_contains(output_of("/usr/bin/python3 examples/last_result.py"),
                    "UR_RESULT_ERROR_DEVICE_NOT_FOUND: clGetDeviceIDs: CL_DEVICE_NOT_FOUND (-1): ");
}

TEST(adapter_built_outside_the_tree_is_short_and_works)
{
    use_install("archive");
    setenv("URLAST_ADAPTER_PATH", scratch_path(""), 1);
    write_file(
        scratch_path("user.c"),
        "#include <netdb.h>\n#include <urlast/check.h>\n"
        "#define CHECK_RESOLVER(call) URLAST_CHECK(\"resolver\", \"eai\", call, #call, NULL)\n"
        "int main(void) { struct addrinfo *found, hints = {.ai_flags = AI_NUMERICHOST};\n"
        "CHECK_RESOLVER(getaddrinfo(\"no number\", NULL, &hints, &found)); urPrintLastResult(0); "
        "}\n");
    ck_assert_uint_lt(count_of(read_file("examples/adapter.c"), "\n"), 60);
    output_of("cc -shared -fPIC $(pkg-config --cflags urlast) examples/adapter.c -o "
              "$S/liburlast_resolver.so; "
              "cc $S/user.c -o $S/user $(pkg-config --cflags --libs urlast)");
    assert_contains(output_of("$S/user"),
                    "user.c:5: getaddrinfo: EAI_NONAME (-2): Name or service not known\n");
    assert_contains(output_of("$P/bin/urlast explain resolver eai_again"),
                    "no name server answered");
}

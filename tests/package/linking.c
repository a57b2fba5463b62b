/* The static core, and a copy of the sources that is never installed. */
#include "installed.h"

#define LAUNCH_CAUSE "kernel 'clear_plane': global size 4099 is not a multiple of local size 96"
#define STATIC_FLAGS "$(pkg-config --cflags --libs urlast-static)"

static void use_install_without_library_path(void)
{
    use_install("archive");
    unsetenv("LD_LIBRARY_PATH");
}

static void assert_main_job_runs(const char *program, const char *tool)
{
    const char *out = output_of(format("cd /; %s", program));

    assert_contains(out, "undeclared identifier 'BLACK'");
    assert_contains(out, LAUNCH_CAUSE);

    out = output_of(format("%s run -- %s", tool, program));
    ck_assert_uint_eq(count_of(out, LAUNCH_CAUSE), 2);
    assert_contains(out, "urlast: 2 failures\n");
    assert_contains(out, "\n  at main (");
    assert_lacks(out, "not watched");
}

TEST(static_core_runs_the_main_job_alone_watched_and_injected)
{
    use_install_without_library_path();
    output_of("cc examples/opencl.c -o $S/example " STATIC_FLAGS " -lOpenCL");
    assert_lacks(output_of("readelf -d $S/example"), "liburlast");
    assert_main_job_runs("$S/example", "$P/bin/urlast");
    assert_contains(output_of("URLAST_INJECT=opencl:clBuildProgram@1=-6 $S/example"),
                    "clBuildProgram: CL_OUT_OF_HOST_MEMORY (-6): injected");
}

TEST(static_core_needs_no_file_for_the_host_and_takes_only_public_names)
{
    use_install_without_library_path();
    assert_contains(output_of("cc -I$P/include examples/host.c $P/lib/liburlast.a -o $S/example; "
                              "$S/example"),
                    "loading model.bin: open: ENOENT (2)");
    ck_assert_str_eq(output_of("nm -gj --defined-only $P/lib/liburlast.a | sed '/^ur[A-Z]/d'"), "");
}

TEST(static_core_says_what_keeps_it_from_its_adapters)
{
    use_install_without_library_path();
    output_of("cc -I$P/include examples/opencl.c $P/lib/liburlast.a -o $S/example -lOpenCL");
    assert_contains(output_of("! LD_LIBRARY_PATH=$P/lib $S/example"), "but not exported; link");
    output_of("cc -I$P/include examples/opencl.c $P/lib/liburlast.a -o $S/example -lOpenCL "
              "-Wl,--dynamic-list=$P/lib/urlast/exports.list");
    assert_contains(output_of("URLAST_ADAPTER_PATH=$P/lib/urlast $S/example"), LAUNCH_CAUSE);
    if (run("/sbin/ldconfig -p | grep -q liburlast").status != 0)
        assert_contains(output_of("! $S/example"), "the dynamic linker finds no liburlast.so.0");
}

TEST(cmake_links_the_static_core)
{
    use_install_without_library_path();
    write_file(scratch_path("CMakeLists.txt"),
               "cmake_minimum_required(VERSION 3.10)\nproject(user C)\n"
               "find_package(urlast REQUIRED)\nadd_executable(example opencl.c)\n"
               "target_link_libraries(example urlast::static OpenCL)\n");
    assert_contains(output_of("unset MAKEFLAGS; cp examples/opencl.c $S; cd $S; "
                              "cmake -DCMAKE_PREFIX_PATH=$P .; make; ./example"),
                    LAUNCH_CAUSE);
}

TEST(vendored_copy_runs_the_main_job)
{
    const char *project = build_path("vendored");
    const char *tool = format("%s/third_party/urlast/build/bin/urlast", project);

    unsetenv("LD_LIBRARY_PATH");
    assert_main_job_runs(format("%s/example", project), tool);
    assert_main_job_runs(format("%s/example-static", project), tool);
}

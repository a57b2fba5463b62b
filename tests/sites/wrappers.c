#include "sites.h"

static const char *const levels[] = {"-O0", "-O2"};

static char *at_main(const char *file, const char *mark)
{
    return format("  at main (%s", marked(file, mark));
}

static char *watch_helpers(const char *level, const char *set_up)
{
    return in_scratch(format("mkdir -p env/lib && %s && cc -shared -fPIC backend.c -o "
                             "env/lib/libbackend.so $FLAGS && cc -g %s helpers.c -Lenv/lib "
                             "-lbackend -Wl,-rpath,$PWD/env/lib $FLAGS && $URLAST run -- ./a.out",
                             set_up, level));
}

TEST_EACH(inline_helper_is_the_way_and_not_the_site, COUNT(levels))
{
    char *err = watch_helpers(levels[_i], "true");
    char *via = format("    via helper (%s", marked("helpers.h", "helper"));

    assert_contains(err, format("%s%s", at_main("helpers.c", "first"), via));
    assert_contains(err, format("%s%s", at_main("helpers.c", "second"), via));
    assert_contains(err, format("  at ordinary (%surlast", marked("helpers.c", "ordinary")));
}
END_TEST

TEST_EACH(local_class_s_method_has_its_own_line, COUNT(levels))
{
    char *err = in_scratch(format("g++ -g %s local.cpp $FLAGS && $URLAST run ./a.out", levels[_i]));

    assert_contains(err, "  at main::Local::work()");
    assert_contains(err, format("(%s    via helper", marked("local.cpp", "local")));
}
END_TEST

TEST(place_that_a_message_mentions_gets_its_line_if_it_has_one)
{
    char *err = in_scratch("cc -g -no-pie mentions.c $FLAGS && $URLAST run $(pwd -P)/a.out");

    assert_contains(err, "made at /unknown+0x12, at /");
    assert_contains(err,
                    format("/a.out+0x1 and freed at main (%s", marked("mentions.c", "earlier")));
}
END_TEST

TEST(static_core_s_frames_are_never_the_site)
{
    const char *lib = build_path("lib");
    const char *link = format("helpers.c backend.c %s/liburlast.a -Wl,--as-needed "
                              "-Wl,--dynamic-list=%s/urlast/exports.list $FLAGS",
                              lib, lib);

    assert_contains(in_scratch(format("cc -g %s && $URLAST run ./a.out", link)),
                    format("  at ordinary (%s", marked("helpers.c", "ordinary")));

    /* In the core, each of the five failures would have the same site. */
    char *stripped = in_scratch(format("cc -s %s && $URLAST run ./a.out", link));

    ck_assert_uint_eq(count_of(stripped, "\n    1 x "), 3);
}
END_TEST

TEST(library_is_skipped_only_if_it_is_installed)
{
    assert_contains(watch_helpers("-O0", "true"), "  at fail (libbackend.so+0x");

    char *err = watch_helpers("-O0", "mkdir env/conda-meta");

    assert_contains(err, format("%s    via fail (libbackend.so+", at_main("helpers.c", "library")));
    assert_contains(err, at_main("helpers.c", "again"));
}
END_TEST

TEST(system_headers_are_skipped)
{
    if (run("echo '#include <boost/compute/version.hpp>\n#include <CL/cl.h>' | c++ -E -x c++ -")
            .status != 0)
        skip_test("libboost-dev or ocl-icd-opencl-dev is missing");
    assert_contains(
        in_scratch("c++ -g compute.cpp -lOpenCL && $URLAST run -- ./a.out"),
        format("%s    via boost::compute::buffer::buffer(boost::compute::context const&",
               at_main("compute.cpp", "buffer")));
}
END_TEST

#define BOTH_LAUNCHES "sh -c './a.out && ./a.out generic'"

static const char *const gpu_compilers[][2] = {
    {"nvcc",
     "-cudart shared -Xlinker -rpath=$(dirname $(readlink -f $(command -v nvcc)))/../lib64"},
    {"hipcc", "--offload-arch=gfx900 -x hip"},
};

TEST_EACH(launch_stubs_are_skipped, COUNT(gpu_compilers) * COUNT(levels))
{
    const char *const *compiler = gpu_compilers[_i / COUNT(levels)];

    need_program(compiler[0]);

    char *err = in_scratch(format(
        "%s %s -g %s launches.cu && LD_LIBRARY_PATH=%s $URLAST run " BOTH_LAUNCHES, compiler[0],
        compiler[1], levels[_i % COUNT(levels)], build_path("tests/hsa-model")));

    assert_contains(err, at_main("launches.cu", "plain"));
    assert_contains(err, at_main("launches.cu", "generic"));
}
END_TEST

TEST(launch_stubs_are_skipped_without_debug_information)
{
    need_program("nvcc");

    char *err = in_scratch(
        format("nvcc %s launches.cu && $URLAST run " BOTH_LAUNCHES, gpu_compilers[0][1]));

    ck_assert_uint_ge(count_of(err, "\n  at "), 2);
    ck_assert_uint_eq(count_of(err, "\n  at main (a.out+0x"), count_of(err, "\n  at "));
}
END_TEST

static const char *const rust_manglings[] = {"", "-C symbol-mangling-version=v0"};

TEST_EACH(rust_names_are_demangled, COUNT(rust_manglings))
{
    need_program("rustc");
    assert_contains(in_scratch(format(
                        "mkdir -p env/lib env/conda-meta && cc -shared -fPIC backend.c -o "
                        "env/lib/libbackend.so $FLAGS && rustc -g %s names.rs -Lenv/lib -lbackend "
                        "&& LD_LIBRARY_PATH=$PWD/env/lib $URLAST run -- ./names",
                        rust_manglings[_i])),
                    format("  at names::inner::work (%s", marked("names.rs", "work")));
}
END_TEST

/* Unmodified programs, with the real driver, the stub, and a driver that does not load. */
#include "backends/support.h"

#include <stdlib.h>

static struct outcome run_program(const char *name)
{
    char *bare = run("%s", build_path(name)).out;

    prepare_launch("cuda");

    struct outcome outcome = run("%s", build_path(name));

    ck_assert_str_eq(outcome.out, bare);
    return outcome;
}

static void use_driver(const char *file)
{
    ck_assert_int_eq(run("ln -s %s %s", file, scratch_path("libcuda.so.1")).status, 0);
    setenv("LD_LIBRARY_PATH", scratch_path(""), 1);
}

TEST(shared_runtime_gives_the_programs_own_call)
{
    struct outcome outcome = run_program("tests/cuda-shared");

    ck_assert_str_eq(outcome.out, "100 100\n");
    assert_contains(outcome.err, "cudaMalloc: cudaErrorNoDevice (100)");
    assert_contains(outcome.err,
                    "CUDA_VISIBLE_DEVICES is \"-1\", which hides every GPU; called with size 4096");
    ck_assert_uint_eq(count_of(outcome.err, "\n"), 1);
}
END_TEST

TEST(static_runtime_gives_the_drivers_call)
{
    char *log = run_program("tests/cuda-static").err;

    assert_contains(log, "cuInit: CUDA_ERROR_NO_DEVICE (100)");
    ck_assert_uint_eq(count_of(log, "\n"), 1);
}
END_TEST

TEST_EACH(either_way_in_is_enough, 2)
{
    prepare_launch("cuda");
    if (_i) {
        unsetenv("LD_PRELOAD");
        setenv("CUDA_INJECTION64_PATH", build_path("lib/urlast/liburlast_cuda.so"), 1);
    }
    assert_contains(run("%s", build_path("tests/cuda-static")).err, "cuInit: CUDA_ERROR_NO_DEVICE");
}
END_TEST

TEST(stub_is_named_with_its_path)
{
    use_driver(CUDA_TOOLKIT "/lib/stubs/libcuda.so");

    char *log = run_program("tests/cuda-shared").err;

    assert_contains(log, "cudaMalloc: cudaErrorStubLibrary (34)");
    assert_contains(log, format("it was loaded from %s", scratch_path("libcuda.so.1")));
}
END_TEST

TEST(missing_driver_is_told_from_an_old_one)
{
    use_driver("/dev/null");

    char *log = run_program("tests/cuda-shared").err;

    assert_contains(log, "cudaMalloc: cudaErrorInsufficientDriver (35)");
    assert_contains(log, format("the driver does not load: %s", scratch_path("libcuda.so.1")));
}
END_TEST

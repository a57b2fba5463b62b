/* The causes of cuda_code.c, where NVIDIA's driver chooses the code. They need a GPU. */
#include "backends/support.h"

#include <stdio.h>
#include <stdlib.h>

#define PTX(version, target) \
    ".version " version "\n.target " target "\n.address_size 64\n.visible .entry fill_rows()\n" \
    "{\nret;\n}\n"
#define DRIVER(name, ...) ((int (*)(__VA_ARGS__))function_in("libcuda.so.1", name))

static void *module;

static void start(void)
{
    void *context;

    if (!getenv("RUN_ON_GPU"))
        skip_test("failures on an NVIDIA GPU; run make GPU=1 check where there is one");
    enable_capture("cuda");
    ck_assert_int_eq(DRIVER("cuInit", unsigned)(0), 0);
    ck_assert_int_eq(DRIVER("cuDevicePrimaryCtxRetain", void **, int)(&context, 0), 0);
    ck_assert_int_eq(DRIVER("cuCtxSetCurrent", void *)(context), 0);
}

static int load(const char *image)
{
    return DRIVER("cuModuleLoadData", void **, const void *)(&module, image);
}

TEST_EACH(image_that_cannot_load_is_explained, 3)
{
    static const char *const cases[][2] = {{PTX("8.0", "sm_890"), "has PTX for compute_890 only"},
                                           {PTX("19.0", "sm_50"), "version 19.0"},
                                           {"__global__ void f() {}", "is source code"}};

    start();
    ck_assert_int_ne(load(cases[_i][0]), 0);
    assert_contains(last_record("cuda")->message, cases[_i][1]);
}
END_TEST

TEST(missing_kernel_is_told_with_those_that_there_are)
{
    void *function;

    start();
    ck_assert_int_eq(load(PTX("6.0", "sm_50")), 0);
    ck_assert_int_eq(
        DRIVER("cuModuleGetFunction", void **, void *, const char *)(&function, module, "fillRows"),
        500);
    assert_contains(last_record("cuda")->message, "it has 'fill_rows'");
}
END_TEST

TEST(ordinal_is_set_against_the_count)
{
    int device;

    start();
    ck_assert_int_eq(DRIVER("cuDeviceGet", int *, int)(&device, 99), 101);
    assert_contains(last_record("cuda")->message, "device 99 was asked for, but this process has ");
}
END_TEST

static void start_again(void *unused)
{
    (void)unused;
    DRIVER("cuInit", unsigned)(0);
    printf("%s", last_record("cuda")->message);
}

TEST(use_after_fork_names_the_parent)
{
    start();
    assert_contains(run_function(start_again, NULL).out, "comes from a fork of process ");
}
END_TEST

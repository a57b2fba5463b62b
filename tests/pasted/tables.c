/* The tables of causes for each call, against the backends' headers and each other. */
#include "support/suite.h"
#include "support/system.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#define URLAST build_path("bin/urlast")
#define OPENCL_HEADER "/usr/include/CL/cl.h"
#define HIP_HEADER "/usr/include/hip/hip_runtime_api.h"
#define EACH_WORD(word, list) \
    for (char *rest_##word = format("%s", list), *(word); \
         ((word) = strsep(&rest_##word, " \n")) && *(word);)

struct row {
    const char *codes, *calls, *causes;
};

#define CAUSES(codes, calls, causes) {codes, calls, causes},
static const struct row opencl_rows[] = {
#include "tool/opencl_causes.def"
};
static const struct row gpu_rows[] = {
#include "tool/gpu_causes.def"
};

static const struct {
    const char *call, *codes;
} listed[] = {
#define LISTED(call, codes) {#call, " " codes " "},
#include "tool/opencl_listed_codes.def"
};

static bool is_listed(size_t call, const char *code)
{
    return strstr(listed[call].codes, format(" %s ", code + strlen("CL_"))) != NULL;
}

/* Returns NULL if no row serves the call. */
static const struct row *first_row(const char *code, const char *call)
{
    for (size_t i = 0; i < COUNT(opencl_rows); i++) {
        if (strcmp(opencl_rows[i].codes, code) != 0)
            continue;
        EACH_WORD(glob, opencl_rows[i].calls)
        {
            if (fnmatch(glob, call, 0) == 0)
                return &opencl_rows[i];
        }
    }
    return NULL;
}

TEST(listed_opencl_calls_and_codes_are_in_the_header)
{
    if (access(OPENCL_HEADER, R_OK) != 0)
        skip_test("there is no " OPENCL_HEADER);

    const char *header = run("cat " OPENCL_HEADER).out;

    for (size_t i = 0; i < COUNT(listed); i++) {
        ck_assert_msg(strstr(header, format("\n%s(", listed[i].call)), "%s", listed[i].call);
        EACH_WORD(code, listed[i].codes + 1)
        {
            ck_assert_msg(strstr(header, format("#define CL_%s ", code)), "%s", code);
        }
    }
}

TEST(each_opencl_glob_serves_a_call_for_which_its_code_is_listed)
{
    for (const struct row *row = opencl_rows; row < opencl_rows + COUNT(opencl_rows); row++) {
        EACH_WORD(glob, row->calls)
        {
            bool serves = false;

            for (size_t i = 0; i < COUNT(listed) && !serves; i++)
                serves = fnmatch(glob, listed[i].call, 0) == 0 && is_listed(i, row->codes) &&
                         first_row(row->codes, listed[i].call) == row;
            ck_assert_msg(serves, "%s is never used for %s", glob, row->codes);
        }
    }
}

TEST(opencl_code_with_rows_has_one_for_each_call_that_lists_it)
{
    for (size_t row = 0; row < COUNT(opencl_rows); row++) {
        const char *code = opencl_rows[row].codes;

        if (row > 0 && strcmp(code, opencl_rows[row - 1].codes) == 0)
            continue;
        for (size_t i = 0; i < COUNT(listed); i++)
            ck_assert_msg(!is_listed(i, code) || first_row(code, listed[i].call),
                          "%s has no causes for %s", code, listed[i].call);
    }
}

TEST(gpu_codes_exist)
{
    for (size_t i = 0; i < COUNT(gpu_rows); i++) {
        if (i > 0 && strcmp(gpu_rows[i].codes, gpu_rows[i - 1].codes) == 0)
            continue;
        EACH_WORD(code, gpu_rows[i].codes)
        {
            const char *adapter = strncmp(code, "hip", 3) == 0 ? "hip" : "cuda";

            ck_assert_msg(run("%s explain %s %s", URLAST, adapter, code).status == 0, "%s", code);
        }
    }
}

TEST(gpu_calls_are_in_the_headers)
{
    void *runtime = dlopen("libcudart.so", RTLD_NOW);
    Dl_info library;

    if (!runtime || !dladdr(dlsym(runtime, "cudaMalloc"), &library))
        skip_test("the dynamic linker finds no libcudart.so");

    struct outcome headers =
        run("cd \"$(dirname \"$(realpath '%s')\")/../include\" && "
            "names=$(grep -ohE '\\b(cuda|cu|hip)[A-Z][A-Za-z0-9]*\\(' cuda.h cuda_runtime_api.h "
            "%s) && echo \"$names\" | sed -E 's/^[a-z]+|\\($//g' | sort -u",
            library.dli_fname, HIP_HEADER);

    if (headers.status != 0)
        skip_test("CUDA's or HIP's headers are missing");
    for (size_t i = 0; i < COUNT(gpu_rows); i++) {
        EACH_WORD(glob, gpu_rows[i].calls)
        {
            bool exists = false;

            EACH_WORD(call, headers.out)
            {
                exists |= fnmatch(glob, call, 0) == 0;
            }
            ck_assert_msg(exists, "no function is named like %s", glob);
        }
    }
}

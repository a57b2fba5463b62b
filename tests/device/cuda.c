/* NVIDIA's compilers, from the folder that CUDA_PREFIX names. With RUN_ON_GPU set, also a device.
 */
#include "compilers.h"
#include "support/suite.h"

#include <nvrtc.h>
#include <stdlib.h>
#include <unistd.h>
#include <urlast/device.h>

#define NVCC "\"$CUDA_PREFIX/bin/nvcc\" -arch=sm_75 -Werror all-warnings"
#define NVCC_PTX NVCC " -x cu -ptx"

static void assemble(const char *ptx_path)
{
    SUCCEED("\"$CUDA_PREFIX/bin/ptxas\" -arch=sm_75 %s -o %s.cubin", ptx_path, ptx_path);
}

/* Compiles the library's text and then `source`. Returns the PTX, or NULL with `*messages`. */
static char *compile_at_run_time(const char *source, char **messages)
{
    nvrtcProgram program;
    size_t size;
    char *ptx = NULL;

    nvrtcCreateProgram(&program, format("%s%s", urGetDeviceSource(), source), "test.cu", 0, NULL,
                       NULL);
    if (nvrtcCompileProgram(program, 1, (const char *[]){"-arch=compute_75"}) == NVRTC_SUCCESS) {
        nvrtcGetPTXSize(program, &size);
        nvrtcGetPTX(program, ptx = keep(malloc(size)));
    }
    nvrtcGetProgramLogSize(program, &size);
    nvrtcGetProgramLog(program, *messages = keep(malloc(size)));
    nvrtcDestroyProgram(&program);
    return ptx;
}

static char *nvrtc_ptx(const char *kernel)
{
    char *messages, *path = scratch_path(kernel);
    char *ptx = compile_at_run_time(read_file(format(KERNELS "%s.cl", kernel)), &messages);

    ck_assert_str_eq(messages, "");
    write_file(path, ptx);
    return path;
}

static char *ptx_from(int compiler, const char *kernel)
{
    static const char *const commands[] = {NVCC_PTX, CLANG_NVPTX, CLANG_NVPTX " -ffreestanding"};

    return compiler < (int)COUNT(commands) ? compile(commands[compiler], kernel)
                                           : nvrtc_ptx(kernel);
}

TEST_EACH(every_compiler_packs_alike_and_passes_ptxas, 4)
{
    const char *packed = ptx_from(_i, "packed");

    assert_packed_for_vprintf(read_file(packed));
    assemble(packed);
    assemble(ptx_from(_i, "portable"));
}
END_TEST

TEST(nvcc_and_nvrtc_refuse_a_33rd_argument_at_its_own_line)
{
    char *messages;

    assert_refuses_a_33rd_argument(NVCC_PTX);
    ck_assert_ptr_null(compile_at_run_time(
        format("\n__global__ void f() { UR_PRINTF(\"\"%s); }", repeat(", 1", 33)), &messages));
    assert_contains(messages,
                    "<source>(2): error: identifier \"urlast_takes_at_most_32_arguments\"");
}
END_TEST

static const char *link_gpu_program(void)
{
    const char *program = scratch_path("on_gpu"), *libraries = build_path("lib");

    SUCCEED(NVCC " -Iinclude " KERNELS "on_gpu.cu -L%s -lurlast-device -lurlast "
                 "-Xlinker -rpath=%s -o %s",
            libraries, libraries, program);
    return program;
}

TEST(a_cuda_program_links)
{
    ck_assert_int_eq(access(link_gpu_program(), X_OK), 0);
}
END_TEST

TEST(a_cuda_program_on_a_gpu_prints_logs_and_asserts)
{
    if (!getenv("RUN_ON_GPU"))
        skip_test("device code on a CUDA GPU; run make GPU=1 check where there is one");

    const char *out = succeed(link_gpu_program());

    assert_contains(out, "a 1.500000 -2 5000000000 text -3\n");
    ck_assert_uint_eq(count_of(out, "11111111222222223333333344444444\n"), 2);
    assert_contains(out, "captured: a 1 3 7 0.25 yes 0x10\n");
    assert_contains(out, "assertion `real < 0` failed in work-item (0, 0, 0): real is 0.25\n");
    assert_contains(out, "lines: 1000000\n");
    ck_assert_uint_eq(count_of(out, "launch: cudaSuccess\n"), 2);
}
END_TEST

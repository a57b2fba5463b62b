/* What Debian's compilers make of the device headers, for targets that need not be here to run. */
#include "compilers.h"
#include "support/suite.h"

#define CLANG_SPIR "clang-14 -target spir64 -O2 -emit-llvm -c -Wall -Werror"
#define CLANG_OPENCL CLANG_SPIR " -DKERNEL=__kernel"

static const char *const nvptx_modes[] = {"", " -ffreestanding", " -fno-builtin"};

TEST_EACH(c_for_nvptx_packs_promoted_arguments_for_vprintf, COUNT(nvptx_modes))
{
    assert_packed_for_vprintf(
        read_file(compile(format(CLANG_NVPTX "%s", nvptx_modes[_i]), "packed")));
}
END_TEST

TEST_EACH(c_for_nvptx_calls_nothing_but_vprintf, COUNT(nvptx_modes))
{
    const char *ptx = read_file(compile(format(CLANG_NVPTX "%s", nvptx_modes[_i]), "portable"));

    ck_assert_uint_eq(count_of(ptx, ".extern"), 1);
    assert_contains(ptx, ") vprintf");
}
END_TEST

/* Returns valid SPIR-V, as text. */
static char *to_spirv(const char *bitcode)
{
    return SUCCEED("llvm-spirv-14 --spirv-max-version=1.1 %s -o %s.spv && spirv-val %s.spv && "
                   "spirv-dis %s.spv",
                   bitcode, bitcode, bitcode, bitcode);
}

static const char *const opencl_modes[] = {" -cl-std=CL1.2", " -cl-std=CL2.0", " -cl-std=CL3.0",
                                           " -cl-std=CL1.2 -O0"};

TEST_EACH(opencl_c_gives_the_printf_instruction_in_valid_spirv, COUNT(opencl_modes))
{
    const char *spirv = to_spirv(compile(format(CLANG_OPENCL "%s", opencl_modes[_i]), "portable"));

    ck_assert_uint_eq(count_of(spirv, "%1 printf "), 2);
    assert_lacks(spirv, "\"printf\"");
}
END_TEST

TEST_EACH(atomics_in_spirv_span_the_device, COUNT(opencl_modes))
{
    const char *spirv = to_spirv(compile(format(CLANG_OPENCL "%s", opencl_modes[_i]), "portable"));

    ck_assert_uint_gt(count_of(spirv, "OpAtomic"), 0);
    write_file(scratch_path("text"), spirv);
    ck_assert_str_eq(SUCCEED("awk '/OpAtomic/ { print $6 }' %s | sort -u", scratch_path("text")),
                     "%uint_1\n");
}
END_TEST

/* Optimised for a constant format, the loops over the arguments can take shapes that the
 * translator refuses. */
TEST_EACH(any_mix_of_strings_and_numbers_translates, 3)
{
    const char *source = "#include <urlast/device/log.h>\n";

    for (unsigned mix = 2; mix < 64; mix++) {
        const char *pattern = "", *arguments = "";

        for (unsigned rest = mix; rest > 1; rest /= 2) {
            pattern = format("%s %s", pattern, rest % 2 ? "%s" : "%d");
            arguments = format("%s, %s", arguments,
                               rest % 2 ? rest % 3 ? "\"text\"" : "i ? \"a\" : \"bc\"" : "i");
        }
        source = format(
            "%s__kernel void k%u(__global ur_device_log_t *out, int i) { %s\"%s\"%s); }\n", source,
            mix, mix % 5 ? "UR_DEVICE_LOG(out, " : "UR_DEVICE_ASSERT(out, i, ", pattern, arguments);
    }
    write_file(scratch_path("mixed.cl"), source);
    SUCCEED(CLANG_OPENCL " -O%c -Iinclude %s -o %s", "23s"[_i], scratch_path("mixed.cl"),
            scratch_path("mixed.bc"));
    ck_assert_uint_eq(count_of(to_spirv(scratch_path("mixed.bc")), "OpEntryPoint"), 62);
}
END_TEST

TEST(plain_c_gives_the_printf_instruction_too)
{
    const char *source = scratch_path("plain.c"), *bitcode = scratch_path("plain.bc");

    write_file(source, "#include <urlast/device/printf.h>\n"
                       "void f(char c, float x) { UR_PRINTF(\"%c %f\\n\", c, x); }\n");
    SUCCEED(CLANG_SPIR " -Iinclude %s -o %s", source, bitcode);
    assert_contains(to_spirv(bitcode), "%1 printf ");
}
END_TEST

TEST(floats_need_no_fp64)
{
    const char *without = CLANG_OPENCL " -cl-std=CL1.2 -Xclang -cl-ext=-cl_khr_fp64";

    assert_lacks(to_spirv(compile(without, "portable")), "Float64");
    assert_lacks(to_spirv(compile(without, "packed")), "Float64");
}
END_TEST

TEST(a_captured_line_costs_one_atomic_and_the_rest_is_for_a_full_log)
{
    const char *ptx = scratch_path("one.ptx");

    write_file(scratch_path("one.c"),
               "#include <urlast/device/log.h>\n"
               "void f(ur_device_log_t *out, int i) { UR_DEVICE_LOG(out, \"%d\", i); }\n");
    SUCCEED(CLANG_NVPTX " -Iinclude %s -o %s", scratch_path("one.c"), ptx);
    /* The other two adds are the halves of the count of drops. */
    ck_assert_uint_eq(count_of(read_file(ptx), "atom.add"), 3);
    assert_lacks(read_file(ptx), ".local");
}
END_TEST

static const char *const compilers[] = {
    CLANG_NVPTX " -ffreestanding",
    CLANG_OPENCL " -cl-std=CL1.2",
    "gcc -x c -std=c11 -DKERNEL= -c -O2 -Wall -Wextra -Wconversion -Wshadow -Werror",
    "g++ -x c++ -std=c++11 -DKERNEL= -c -O2 -Wall -Wextra -Wconversion -Wshadow -Werror",
    "clang-14 -x c++ -DKERNEL= -c -Wall -Wextra -Wconversion -Werror",
    "HIP_PLATFORM=amd hipcc -x hip --offload-arch=gfx906 --cuda-device-only -S -O2 -Wall",
};

TEST_EACH(takes_32_arguments_and_no_more, COUNT(compilers))
{
    compile(compilers[_i], "portable");
    assert_refuses_a_33rd_argument(compilers[_i]);
}
END_TEST

TEST_EACH(a_format_may_have_2048_bytes_and_no_more, 3)
{
    static const size_t lengths[] = {256, 257, 2048, 2049};

    for (size_t i = 0; i < COUNT(lengths); i++) {
        write_file(scratch_path("long.cl"),
                   format("#define EXTRA UR_DEVICE_LOG(out, \"%s%%d\", 1)\n"
                          "#include \"portable.cl\"\n",
                          repeat("x", lengths[i] - 2)));

        struct outcome outcome = run("%s -Iinclude -I" KERNELS " %s -o %s", compilers[_i],
                                     scratch_path("long.cl"), scratch_path("long"));

        ck_assert_msg((outcome.status == 0) == (lengths[i] <= 2048), "%.2000s", outcome.err);
    }
}
END_TEST

TEST(hip_prints_through_a_hostcall_and_logs_with_an_atomic)
{
    const char *code = read_file(compile(compilers[COUNT(compilers) - 1], "portable"));

    assert_contains(code, "hidden_hostcall_buffer");
    assert_contains(code, "global_atomic_add");
}
END_TEST

TEST_EACH(a_wrong_format_draws_a_warning, 3)
{
    write_file(scratch_path("wrong.cl"), "#define EXTRA UR_DEVICE_LOG(out, \"%s\", 1)\n"
                                         "#include \"portable.cl\"\n");
    assert_contains(run("%s -Iinclude -I" KERNELS " %s -o %s", compilers[_i],
                        scratch_path("wrong.cl"), scratch_path("wrong"))
                        .err,
                    "format");
}
END_TEST

static const char *const annotations[] = {"wi_start",       "wi_finish",       "wg_barrier",
                                          "wi_resume",      "sync_acquired",   "sync_releasing",
                                          "wg_local_range", "atomic_op_start", "atomic_op_finish"};

static const struct {
    const char *name, *suffix;
    size_t annotations;
} modules[] = {{"user-wrappers", "", 9},
               {"compiler-wrappers", "_wrapper", 4},
               {"stubs", "_stub", 9},
               {"collector", "_stub", 9}};

TEST_EACH(each_module_exports_its_exact_names, COUNT(modules))
{
    const char *path = build_path(format("lib/urlast/device/itt-%s.spv", modules[_i].name));
    const char *exports =
        SUCCEED("spirv-val %s && spirv-dis %s | grep '__itt.*Export'", path, path);
    const char *spirv = SUCCEED("spirv-dis %s", path);

    for (size_t i = 0; i < modules[_i].annotations; i++)
        assert_contains(
            exports, format("\"__itt_offload_%s%s\" Export", annotations[i], modules[_i].suffix));
    ck_assert_uint_eq(count_of(exports, "\n"), modules[_i].annotations);
    ck_assert_int_eq(strstr(spirv, "SpecId 4285822057") != NULL, _i < 2);
    assert_lacks(spirv, "OpExtension");
}
END_TEST

TEST(the_stubs_and_their_calls_survive_whole_program_optimisation)
{
    const char *folder = build_path("lib/urlast/device");
    const char *code =
        SUCCEED("llvm-link-14 -only-needed %s %s/itt-user-wrappers.bc %s/itt-compiler-wrappers.bc "
                "%s/itt-stubs.bc | opt-14 -passes='internalize,default<O3>' -S "
                "-internalize-public-api-list=through_user_functions | grep 'call.*_stub('",
                compile(CLANG_OPENCL " -cl-std=CL2.0", "annotated"), folder, folder, folder);

    for (size_t i = 0; i < COUNT(annotations); i++)
        assert_contains(code, format("@__itt_offload_%s_stub(", annotations[i]));
}
END_TEST

TEST_EACH(spirv_link_resolves_every_name, 2)
{
    const char *folder = build_path("lib/urlast/device"), *linked = scratch_path("linked.spv");
    const char *kernel = compile(CLANG_OPENCL " -cl-std=CL2.0", "annotated");

    SUCCEED("llvm-spirv-14 --spirv-max-version=1.1 %s -o - | spirv-dis --raw-id | "
            "spirv-as --target-env spv1.1 -o %s.spv",
            kernel, kernel);
    SUCCEED("spirv-link %s.spv %s/itt-user-wrappers.spv %s/itt-compiler-wrappers.spv "
            "%s/itt-%s.spv -o %s && spirv-val %s",
            kernel, folder, folder, folder, modules[2 + _i].name, linked, linked);
    assert_contains(SUCCEED("spirv-dis %s", linked), "__itt_offload_wi_start_stub = OpFunction");
}
END_TEST

TEST(the_enumerations_have_intels_values_and_other_targets_do_nothing)
{
    write_file(
        scratch_path("values.c"),
        "#include <urlast/device/itt.h>\n"
        "_Static_assert(__itt_mem_load == 0 && __itt_mem_store == 1 && __itt_mem_update == 2"
        " && __itt_mem_order_relaxed == 0 && __itt_mem_order_acquire == 1"
        " && __itt_mem_order_release == 2 && __itt_mem_order_acquire_release == 3"
        " && sizeof(__itt_atomic_mem_op_t) == 4 && UR_ITT_SPEC_CONSTANT == 4285822057, \"\");\n"
        "void f(void) { __itt_offload_wg_barrier(1); __itt_offload_wi_start_wrapper(); }\n");
    assert_lacks(SUCCEED(CLANG_NVPTX " -ffreestanding -Iinclude %s -o -", scratch_path("values.c")),
                 "__itt");
}
END_TEST

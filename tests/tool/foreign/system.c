/* Programs that are not built here, and so not with a sanitizer. */
#include "tool/tool.h"

#include <signal.h>

TEST(input_output_and_status_pass_through)
{
    struct outcome outcome = run("echo in | %s run -- sh -c 'cat; echo err >&2; exit 42'", URLAST);

    ck_assert_str_eq(outcome.out, "in\n");
    ck_assert_str_eq(outcome.err, "err\n");
    ck_assert_int_eq(outcome.status, 42);
}
END_TEST

static const char *const inheritances[][2] = {
    {"env --ignore-signal=CHLD,INT --block-signal=USR1",
     "grep -E '^Sig(Blk|Ign)' /proc/self/status"},
    {"env", "grep -E '^Sig(Blk|Ign)' /proc/self/status"},
    {"env", "ls /proc/self/fd 7</dev/null <&-"},
};

TEST_EACH(program_inherits_what_it_would_have, COUNT(inheritances))
{
    const char *setting = inheritances[_i][0], *program = inheritances[_i][1];
    struct outcome bare = run("%s %s", setting, program);
    struct outcome watched = run("%s %s run -- %s", setting, URLAST, program);

    ck_assert_str_ne(bare.out, "");
    ck_assert_str_eq(watched.out, bare.out);
    ck_assert_int_eq(watched.status, 0);
}
END_TEST

TEST(user_s_preloads_layers_and_options_are_kept)
{
    char *out = run("LD_PRELOAD=libm.so.6 OPENCL_LAYERS=/my/layer.so ASAN_OPTIONS=a=1 %s run -- "
                    "printenv LD_PRELOAD OPENCL_LAYERS ASAN_OPTIONS",
                    URLAST)
                    .out;

    assert_contains(out, "libm.so.6");
    assert_contains(out, "/my/layer.so");
    assert_contains(out, "\na=1");
}
END_TEST

TEST(children_are_followed_and_named)
{
    char *err = run("%s run -- sh -c 'cd /; %s fail one 2>/dev/null; %s check; true'", URLAST,
                    SUBJECT, SUBJECT)
                    .err;

    assert_contains(err, ": one\n");
    ck_assert_uint_eq(count_of(err, "\n  in process "), 2);
    assert_contains(err, " (subject)\n");
    assert_contains(err, "urlast: 2 failures\n");
}
END_TEST

TEST(signal_to_the_parent_reaches_the_tool_s_parent)
{
    assert_contains(
        run("trap 'echo ready' USR1; %s run -- sh -c 'kill -USR1 $PPID'; true", URLAST).out,
        "ready");
}
END_TEST

TEST(program_built_with_address_sanitizer_still_runs)
{
    write_file(scratch_path("a.c"), "int main(void) { return 7; }\n");
    ck_assert_int_eq(run("cd %s && gcc -fsanitize=address a.c", scratch_path("")).status, 0);
    ck_assert_int_eq(run("%s run -- %s", URLAST, scratch_path("a.out")).status, 7);
}
END_TEST

TEST(clang_s_debug_information_is_read_too)
{
    char *program = scratch_path("subject");

    ck_assert_int_eq(
        run("clang -D_GNU_SOURCE -g -O1 -no-pie -Iinclude -Isrc tests/tool/programs/subject.c "
            "-o %s %s -Wl,-rpath,%s",
            program, build_path("lib/liburlast.so"), build_path("lib"))
            .status,
        0);
    assert_contains(run("%s run --backtrace -- %s fail", URLAST, program).err,
                    format("  at record (%s)\n  by fail_with (%s)\n",
                           marked_line("subject.c", "record"),
                           marked_line("subject.c", "fail_with")));
}
END_TEST

TEST(sites_stay_right_over_many_programs_and_a_replaced_one)
{
    char *err = run("cd %s; LD_LIBRARY_PATH=%s %s run -- sh -c '"
                    "for n in $(seq 70); do cp $0 copy$n; ./copy$n repeat 1; done; "
                    "strip copy70; ./copy70 repeat 1' %s",
                    scratch_path(""), build_path("lib"), URLAST, SUBJECT)
                    .err;

    assert_contains(err, "\n    70 x mock: UR_RESULT_ERROR_INVALID_SIZE at record (");
    assert_contains(err, "\n     1 x mock: UR_RESULT_ERROR_INVALID_SIZE at copy70+0x");
}
END_TEST

TEST(library_found_by_a_relative_path_has_its_lines)
{
    write_file(scratch_path("early.c"), "#include <urlast/host.h>\n"
                                        "__attribute__((constructor)) void early(void)\n"
                                        "{ UR_CHECK_PTHREAD(EBUSY); }\n");
    ck_assert_int_eq(run("cc -g -shared -fPIC -Iinclude %s -o %s %s", scratch_path("early.c"),
                         scratch_path("early.so"), build_path("lib/liburlast.so"))
                         .status,
                     0);
    assert_contains(run("%s run -- env -C %s LD_PRELOAD=./early.so %s call 0", URLAST,
                        scratch_path(""), SUBJECT)
                        .err,
                    format("  at early (%s:3)\n", scratch_path("early.c")));
}
END_TEST

TEST(debug_information_may_be_in_a_file_of_its_own)
{
    struct outcome outcome = run(
        "cd %s; objcopy --only-keep-debug %s a.debug; objcopy -S --add-gnu-debuglink=a.debug %s a; "
        "LD_LIBRARY_PATH=%s %s run -- ./a fail",
        scratch_path(""), SUBJECT, SUBJECT, build_path("lib"), URLAST);

    assert_contains(outcome.err, marked_line("subject.c", "record"));
}
END_TEST

TEST(gdb_stops_at_a_break_and_can_go_on)
{
    struct outcome outcome =
        run("%s run --break -- gdb -nx -batch -ex run -ex bt -ex continue --args %s fail", URLAST,
            SUBJECT);

    assert_contains(outcome.out, "SIGTRAP");
    assert_contains(outcome.out, marked_line("subject.c", "record"));
    assert_contains(outcome.out, "exited normally");
}
END_TEST

TEST(sweep_counts_each_process_apart_and_sees_crashes_through_a_shell)
{
    assert_contains(run("%s sweep --limit 5 -- sh -c '%s call 2 >/dev/null; %s cope; exit $?'",
                        URLAST, SUBJECT, SUBJECT)
                        .out,
                    "\n7 runs: 1 wrong output, 1 crashed, 0 hung, 2 ignored, 3 reported\n");
}
END_TEST

static const char *const answers[][2] = {
    {"9001.", "1 reported"}, {"0x2329", "1 reported"}, {"19001", "0 reported"}};

TEST_EACH(sweep_hears_the_bare_code_and_repeats_the_whole_command, COUNT(answers))
{
    const char *script = format("[ $(%s call 1) = . ] || echo gave $0", SUBJECT);
    const char *out = run("%s sweep -- sh -c '%s' %s \"it's\"", URLAST, script, answers[_i][0]).out;

    assert_contains(out, answers[_i][1]);
    assert_contains(out, format("RULE -- sh -c '%s' %s 'it'\\''s'\n", script, answers[_i][0]));
}
END_TEST

TEST(sweep_marks_a_call_that_does_not_come_again)
{
    assert_contains(run("%s sweep -- sh -c 'mkdir %s && %s call 1; true'", URLAST,
                        scratch_path("once"), SUBJECT)
                        .out,
                    ", 1 unreached\n");
}
END_TEST

TEST(sweep_refuses_more_calls_than_it_could_run)
{
    assert_contains(run("%s sweep -- %s call 1000000", URLAST, SUBJECT).err,
                    "makes over 100000 calls");
}
END_TEST

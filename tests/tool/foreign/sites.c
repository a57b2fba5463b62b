/* A call site is right, or has no line. */
#include "tool/tool.h"

#define HOST build_path("tests/plugin_host")

/* Both have the same code, so that only their debug information tells them apart. */
static void build_plugins(const char *flags)
{
    static const char source[] = "int work(int (*call)(void *), void *with)\n"
                                 "{ return call(with) + 1; }\n";

    write_file(scratch_path("first.c"), source);
    write_file(scratch_path("second.c"), source);
    ck_assert_int_eq(run("cd %s && for name in first second; do "
                         "cc -g -shared -fPIC %s $name.c -o $name.so; done",
                         scratch_path(""), flags)
                         .status,
                     0);
}

static char *watch_host(const char *steps)
{
    struct outcome outcome = run("cd %s && %s run -- %s %s", scratch_path(""), URLAST, HOST, steps);

    ck_assert_int_eq(outcome.status, 0);
    return outcome.err;
}

static const char *const link_flags[] = {"-Wl,--build-id", "-Wl,--build-id=none"};
static const char *const changes[] = {"mv second.so first.so", "rm first.so; cp second.so first.so",
                                      "rm first.so",
                                      "dd if=second.so of=first.so conv=notrunc status=none"};

TEST_EACH(library_whose_file_changes_gets_no_line_from_another, COUNT(changes) * COUNT(link_flags))
{
    build_plugins(link_flags[_i % COUNT(link_flags)]);
    assert_contains(watch_host("./first.so call"), "  at work (first.c:2)\n");

    /* The pause gets past the granularity of the file system's clock. */
    char *err =
        watch_host(format("./first.so '!sleep 0.05; %s' call", changes[_i / COUNT(link_flags)]));

    assert_contains(err, "  at first.so+0x");
    assert_lacks(err, "second.c");
}
END_TEST

TEST(library_loaded_in_another_s_place_has_its_own_site)
{
    build_plugins("-Wl,--build-id");

    char *err = watch_host("./first.so call call call ./second.so call");

    assert_contains(err,
                    "\n    3 x urCallMock: UR_RESULT_ERROR_INVALID_SIZE at work (first.c:2)\n");
    assert_contains(err, "  at work (second.c:2)\n");
    err = watch_host("./first.so call call call '!mv second.so first.so' ./first.so call");
    assert_contains(err, "  at work (first.c:2)\n");
    assert_contains(err, "  at work (second.c:2)\n");
}
END_TEST

TEST(program_that_is_replaced_while_it_runs_keeps_its_lines)
{
    char *copy = scratch_path("copy");
    struct job job = job_start(format("sh -c 'cp %s %s; exec env LD_LIBRARY_PATH=%s %s run -- %s "
                                      "fail_after_input 2>&1'",
                                      SUBJECT, copy, build_path("lib"), URLAST, copy));

    ck_assert_str_eq(job_read_line(&job), "ready\n");
    ck_assert_int_eq(run("rm %s && cp %s %s", copy, HOST, copy).status, 0);
    assert_contains(job_finish(&job), marked_line("subject.c", "record"));
    ck_assert_int_eq(job_wait(&job), 0);
}
END_TEST

static const char *const sanitizers[][2] = {
    {"gcc", "address"}, {"clang", "address"}, {"gcc", "thread"}, {"clang", "thread"}};

TEST_EACH(sanitizer_s_frames_are_never_the_site, COUNT(sanitizers))
{
    char *program = scratch_path("sanitized");

    ck_assert_int_eq(run("%s -D_GNU_SOURCE -g -fsanitize=%s -Iinclude "
                         "tests/tool/programs/confined.c -o %s %s -Wl,-rpath,%s",
                         sanitizers[_i][0], sanitizers[_i][1], program,
                         build_path("lib/liburlast.so"), build_path("lib"))
                         .status,
                     0);
    /* These runtimes cannot start under some of the layouts that newer kernels choose. */
    if (run("setarch -R %s free", program).status != 0)
        skip_test("the sanitizer's runtime does not start here");
    assert_contains(run("%s run -- setarch -R %s free", URLAST, program).err,
                    format("  at fail (%s)\n", marked_line("confined.c", "confined")));
}
END_TEST

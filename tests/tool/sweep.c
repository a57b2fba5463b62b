#include "tool.h"

#include <signal.h>
#include <sys/wait.h>

static struct outcome sweep(const char *options, const char *act)
{
    return run("%s sweep %s -- %s %s", URLAST, options, SUBJECT, act);
}

static char *row_of(const char *table, int call)
{
    const char *rule = strstr(table, format(" mock:urCallMock@%d ", call));

    ck_assert_msg(rule, "no row for call %d in %.2000s", call, table);
    while (rule[-1] != '\n')
        rule--;
    return format("%.*s\n", (int)strcspn(rule, "\n"), rule);
}

TEST(table_says_how_each_failure_was_met)
{
    static const char *const wanted[][2] = {
        {"reported ", " exit 3\n"},
        {"reported ", " exit 0: no luck\n"},
        {"reported ", " exit 0: Error: no luck\n"},
        {"ignored ", " exit 0\n"},
        {"crashed ", " SIGABRT\n"},
        {"hung ", " killed after "},
    };
    struct outcome outcome = sweep("", "cope");

    for (size_t i = 0; i < COUNT(wanted); i++) {
        assert_contains(row_of(outcome.out, (int)i + 1), wanted[i][0]);
        assert_contains(row_of(outcome.out, (int)i + 1), wanted[i][1]);
    }
    assert_contains(row_of(outcome.out, 5), marked_line("subject.c", "cope"));
    assert_contains(outcome.out, "\n6 runs: 1 crashed, 1 hung, 1 ignored, 3 reported\n");
    ck_assert_str_eq(outcome.err, "");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_int_eq(watch("--inject mock:urCallMock@5", "cope").status, 128 + SIGABRT);
}
END_TEST

TEST(limit_picks_the_first_calls_of_very_many)
{
    struct outcome outcome = sweep("--limit 2 --timeout 100s", "call 200000");

    assert_contains(outcome.out, "\n2 runs: 0 crashed, 0 hung, 2 ignored, 0 reported\n");
    ck_assert_int_eq(outcome.status, 0);
}
END_TEST

TEST(every_run_reads_the_same_input_file)
{
    write_file(scratch_path("input"), "abc");
    assert_contains(sweep("", format("call_as_told <%s", scratch_path("input"))).out,
                    "\n3 runs: 0 crashed, 0 hung, 3 ignored, 0 reported\n");
}
END_TEST

static const char *const hopeless[][3] = {
    {"", "call 0", "made no call that can be failed"},
    {"--ignore urCallMock", "call 5", "made no call that can be failed"},
    {"", "crash 1", "crashes with nothing injected: Killed"},
    {"--timeout 0.05", "repeat 100000000000", "with nothing injected; raise --timeout"},
};

TEST_EACH(program_that_cannot_be_swept_is_refused, COUNT(hopeless))
{
    struct outcome outcome = sweep(hopeless[_i][0], hopeless[_i][1]);

    assert_contains(outcome.err, hopeless[_i][2]);
    ck_assert_int_eq(outcome.status, 125);
}
END_TEST

TEST(terminal_shows_progress_and_an_interrupt_keeps_the_rows_so_far)
{
    signal(SIGINT, SIG_DFL);

    struct job job = job_start(
        format("env TERM=xterm script -qec 'exec %s sweep --timeout 200 -- %s cope' /dev/null",
               URLAST, SUBJECT));
    char seen[4096] = "";

    for (size_t length = 0; !strstr(seen, "\r\033[K6 of 6: mock:urCallMock@6"); length++)
        ck_assert(length + 1 < sizeof seen && fread(seen + length, 1, 1, job.out) == 1);
    fputs("\003", job.in);
    assert_contains(job_finish(&job), "5 runs: 1 crashed, 0 hung, 1 ignored, 3 reported");
    ck_assert_int_eq(WEXITSTATUS(job_wait(&job)), 128 + SIGINT);
}
END_TEST

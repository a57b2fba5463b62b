#include "tool.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static struct job start(const char *act)
{
    return job_start(format("%s run -- %s %s", URLAST, SUBJECT, act));
}

static pid_t read_pid(const struct job *job)
{
    return (pid_t)strtol(job_read_line(job), NULL, 10);
}

TEST(signal_reaches_the_program_once_however_it_is_sent)
{
    struct job job = start("echo_signals");

    read_pid(&job);
    for (int round = 0; round < 20; round++) {
        kill(round % 2 ? job.pid : -job.pid, SIGRTMIN);
        ck_assert_str_eq(job_read_line(&job), "first\n");
        kill(job.pid, SIGRTMIN + 1);
        ck_assert_str_eq(job_read_line(&job), "second\n");
    }
    ck_assert_str_eq(job_finish(&job), "");
    ck_assert_int_eq(job_wait(&job), 0);
}
END_TEST

static const int deadly_signals[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGPIPE, SIGKILL};

TEST_EACH(tool_and_program_die_of_the_same_signal, 2 * COUNT(deadly_signals))
{
    int deadly = deadly_signals[_i / 2];

    signal(deadly, SIG_DFL);

    struct job job = start("echo_signals");

    read_pid(&job);
    kill(_i % 2 ? job.pid : -job.pid, deadly);

    int status = job_wait(&job);

    ck_assert(WIFSIGNALED(status));
    ck_assert_int_eq(WTERMSIG(status), deadly);
    ck_assert_str_eq(job_read_line(&job), "");
}
END_TEST

TEST_EACH(job_control_stops_and_continues_both, 2)
{
    struct job job = start("echo_signals");
    pid_t program = read_pid(&job), target = _i ? job.pid : -job.pid;

    for (int round = 0; round < 3; round++) {
        kill(target, SIGTSTP);

        int status = job_wait(&job);

        ck_assert(WIFSTOPPED(status));
        ck_assert_int_eq(WSTOPSIG(status), SIGTSTP);
        while (!strstr(run("cat /proc/%d/status", program).out, "T (stopped)"))
            sched_yield();

        kill(target, SIGCONT);
        kill(program, SIGRTMIN);
        ck_assert_str_eq(job_read_line(&job), "first\n");
    }
    job_finish(&job);
    ck_assert_int_eq(job_wait(&job), 0);
}
END_TEST

TEST(closing_stdout_reaches_the_reader)
{
    struct job job = start("close_stdout");

    ck_assert_str_eq(job_read_line(&job), "");
    ck_assert_int_eq(waitpid(job.pid, NULL, WNOHANG), 0);
    job_finish(&job);
    ck_assert_int_eq(job_wait(&job), 0);
}
END_TEST

TEST(program_may_close_every_descriptor)
{
    char *err = watch("", "close_everything").err;

    assert_contains(err, ": second\n");
    assert_contains(err, "urlast: 2 failures\n");
}
END_TEST

TEST(program_needs_no_descriptor_to_report)
{
    assert_contains(watch("", "no_descriptors 5").err, "urlast: 5 failures\n");
}
END_TEST

TEST(reporting_is_no_cancellation_point)
{
    ck_assert_str_eq(watch("", "cancel").out, "returned 1\n");
}
END_TEST

static char *outlive(const char *arguments)
{
    struct job job = start(format("outlive %s", arguments));

    ck_assert_int_eq(job_wait(&job), 0);
    return job_finish(&job);
}

TEST(daemon_prints_for_itself_where_the_tool_had_to_leave_a_pipeline)
{
    assert_contains(outlive("2>&1"), " outlives the program; its later failures cannot change the "
                                     "exit status\nurlast: again\nsurvived\n");
    outlive(format("%s 2>&1", scratch_path("log")));
    ck_assert_str_eq(read_file(scratch_path("log")), "urlast: again\n");
}
END_TEST

TEST(daemon_s_own_file_is_never_taken_for_stderr)
{
    assert_contains(outlive(format("%s 2>&1", scratch_path("data"))), "status\nsurvived\n");
    ck_assert_str_eq(read_file(scratch_path("data")), "");
}
END_TEST

TEST(stderr_with_no_reader_kills_nobody)
{
    int ends[2];

    signal(SIGPIPE, SIG_DFL);
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    dup2(ends[1], STDERR_FILENO);
    ck_assert_str_eq(outlive(""), "survived\n");

    struct job job = start("check");

    assert_contains(job_finish(&job), "errno");
    ck_assert_int_eq(job_wait(&job), 0);
}
END_TEST

TEST(inner_run_takes_over_from_an_outer_one)
{
    char *err = run("%s run -- %s run -- %s fail", URLAST, URLAST, SUBJECT).err;

    ck_assert_uint_eq(count_of(err, "it broke"), 1);
    ck_assert_uint_eq(count_of(err, "1 failure"), 1);
}
END_TEST

TEST(program_s_own_rules_do_not_remove_the_tool_s)
{
    char *program = build_path("tests/own_rules");
    char *table = run("%s sweep -- %s", URLAST, program).out;

    ck_assert_int_eq(run("%s run --inject urCallMock@2 -- %s", URLAST, program).status,
                     128 + SIGABRT);
    ck_assert_int_eq(run("URLAST_INJECT=urCallMock@2 %s run -- %s", URLAST, program).status, 0);
    assert_contains(table, "\ncrashed    mock:urCallMock@2 ");
    assert_contains(table, format("%s)  SIGABRT", marked_line("own_rules.c", "after_own_rules")));
}
END_TEST

TEST(rules_may_be_off_or_quoted)
{
    ck_assert_str_eq(watch("--inject off --inject '' --inject '\"none\"'", "call 2").err, "");
    ck_assert_str_eq(run("URLAST_INJECT=off %s run --inject \"'urCallMock@2;urCallMock@3'\" -- %s "
                         "call 4",
                         URLAST, SUBJECT)
                         .out,
                     ".xx.");
}
END_TEST

TEST(rules_come_from_options_and_the_environment)
{
    struct outcome outcome = run("URLAST_INJECT=urCallMock@1 %s run --inject mock:urCallMock@3 "
                                 "--inject=urCallMock@5+ -- %s call 6",
                                 URLAST, SUBJECT);

    ck_assert_str_eq(outcome.out, "x.x.xx");
    assert_contains(outcome.err, "injected");
    assert_contains(outcome.err, "urlast: 4 failures\n");
}
END_TEST

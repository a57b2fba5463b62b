#include "tool.h"

static json_t *watch_json(const char *options, const char *act)
{
    watch(format("%s --json %s", options, scratch_path("json")), act);
    return read_json_lines(scratch_path("json"));
}

static json_int_t json_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

TEST(object_has_the_record_the_process_and_the_site)
{
    json_t *failure = json_array_get(watch_json("", "check"), 0);
    json_t *site = json_object_get(failure, "site");

    assert_contains(json_text(failure, "message"), "chdir: ENOENT (2)");
    ck_assert_str_eq(json_text(failure, "severity"), "error");
    ck_assert_str_eq(json_text(failure, "adapter"), "host");
    ck_assert_str_eq(json_text(failure, "call"), "chdir");
    ck_assert_int_eq(json_number(failure, "native"), 2);
    ck_assert_str_eq(json_text(failure, "native_name"), "ENOENT");
    assert_contains(json_text(failure, "result"), "UR_RESULT_ERROR_");
    ck_assert(json_is_false(json_object_get(failure, "injected")));
    ck_assert_str_eq(json_text(failure, "program"), "subject");
    ck_assert_int_gt(json_number(failure, "pid"), 0);
    ck_assert_int_eq(json_number(failure, "thread"), json_number(failure, "pid"));
    ck_assert_str_eq(json_text(site, "function"), "check");
    ck_assert_str_eq(json_text(site, "module"), SUBJECT);
    assert_contains(format("%s:%lld", json_text(site, "file"), json_number(site, "line")),
                    marked_line("subject.c", "check"));
    ck_assert_ptr_null(json_object_get(failure, "backtrace"));
}
END_TEST

TEST(backtrace_is_an_array_from_the_site_outwards)
{
    json_t *stack =
        json_object_get(json_array_get(watch_json("--backtrace", "fail"), 0), "backtrace");

    ck_assert_str_eq(json_text(json_array_get(stack, 0), "function"), "record");
    ck_assert_str_eq(json_text(json_array_get(stack, 1), "function"), "fail_with");
}
END_TEST

TEST(every_repeat_is_there_even_after_a_crash)
{
    ck_assert_uint_eq(json_array_size(watch_json("", "crash 100")), 100);
    ck_assert_uint_eq(json_array_size(watch_json("", "threads_and_forks 20")), 320);
}
END_TEST

#define REPLACED "\xef\xbf\xbd"

TEST(any_bytes_give_valid_json_and_valid_ones_are_kept)
{
    json_t *message = json_object_get(json_array_get(watch_json("", "every_byte"), 0), "message");

    assert_contains(json_string_value(message), "\x1b\x1c\x1d\x1e\x1f !\"#$%");
    ck_assert_uint_eq(count_of(json_string_value(message), REPLACED), 128);
    ck_assert_str_eq(
        json_text(json_array_get(
                      watch_json("", "fail '\xc3\xa9 \xed\xa0\x80 \xf0\x9f\x99\x82 \xe2\x82'"), 0),
                  "message"),
        "\xc3\xa9 " REPLACED REPLACED REPLACED " \xf0\x9f\x99\x82 " REPLACED REPLACED);
}
END_TEST

TEST(runs_that_overlap_share_a_file_and_a_later_one_starts_it_afresh)
{
    char *path = scratch_path("json");
    struct job first =
        job_start(format("%s run --json %s -- %s fail_after_input 2>&-", URLAST, path, SUBJECT));

    ck_assert_str_eq(job_read_line(&first), "ready\n");
    run("for rank in 1 2 3 4; do %s run --json %s -- %s long_message 300000 2>&- & done; wait",
        URLAST, path, SUBJECT);
    job_finish(&first);
    ck_assert_int_eq(job_wait(&first), 0);
    ck_assert_uint_eq(json_array_size(read_json_lines(path)), 5);
    ck_assert_uint_eq(json_array_size(watch_json("", "fail")), 1);
}
END_TEST

TEST(runs_that_share_a_pipe_keep_large_records_whole)
{
    run("(for rank in 1 2 3 4; do %s run --json - -- %s long_message 300000 2>&- & done; wait) | "
        "cat >%s",
        URLAST, SUBJECT, scratch_path("json"));
    ck_assert_uint_eq(json_array_size(read_json_lines(scratch_path("json"))), 4);
}
END_TEST

TEST(path_may_hold_the_pid_and_the_host)
{
    char *name = run("printf %%s $(uname -n)-$$-%%; exec %s run --json %s -- %s fail", URLAST,
                     scratch_path("%h-%p-%%"), SUBJECT)
                     .out;

    ck_assert_uint_eq(json_array_size(read_json_lines(scratch_path(name))), 1);
}
END_TEST

TEST(dash_means_stdout)
{
    assert_contains(watch("--json -", "fail").out, "{\"message\":\"it broke\",");
}
END_TEST

TEST(file_that_is_also_stderr_loses_no_line)
{
    char *err = watch("--json /dev/stderr", "fail").err;

    assert_contains(err, "before\nurlast: ");
    assert_contains(err, ")\n{\"message\":\"it broke\",");
    assert_contains(err, "}\nafter\n");
}
END_TEST

TEST(full_disk_is_reported_once_and_fails_the_run)
{
    struct outcome outcome = watch("--json /dev/full", "repeat 5");

    ck_assert_uint_eq(count_of(outcome.err, "cannot write '/dev/full': No space"), 1);
    assert_contains(outcome.err, "urlast: 5 failures\n");
    ck_assert_int_eq(outcome.status, 125);
}
END_TEST

TEST(closed_stderr_does_not_leak_into_the_file)
{
    ck_assert_uint_eq(json_array_size(watch_json("", "fail 2>&-")), 1);
}
END_TEST

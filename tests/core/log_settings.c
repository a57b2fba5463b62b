#include "fixture.h"

/* Runs programs/log_steps.c in the scratch folder. */
static struct outcome log_steps(const char *value, const char *steps)
{
    if (value)
        setenv("URLAST_LOG", value, 1);
    return run("cd %s && %s %s", scratch_path(""), build_path("tests/log-steps"), steps);
}

static const struct {
    const char *value;
    size_t lines; /* of the four levels */
} levels[] = {
    {NULL, 0},
    {"", 0},
    {"0", 0},
    {"quiet", 0},
    {"off", 0},
    {" NONE\r", 0},
    {"no", 0},
    {"false", 0},
    {"\"\"", 0},
    {"'off'", 0},
    {"level:off;output:stderr", 0},
    {"level:debug;output:none", 0},
    {"debug;output:file,off", 0},
    {"\"info\"", 3},
    {"'level:info;output:stderr'", 3},
    {"level:'info';flush:off;output:\"stderr\"", 3},
    {"'level:1';'output:stderr'", 1},
    {"1", 1},
    {"error", 1},
    {"2", 2},
    {"warn", 2},
    {"WARNING", 2},
    {"3", 3},
    {" Info ", 3},
    {"4", 4},
    {"debug\r\n", 4},
    {"5", 4},
    {"99999999999999999999", 4},
    {"03", 3},
    {"debug;", 4},
    {"debug,", 4},
    {"debug:", 4},
    {" LEVEL : Info ; ", 3},
    {"level:info,", 3},
    {"flush:debug;;level:1;output:STDERR\r", 1},
    {"output:stderr", 2},
};

TEST_EACH(level_is_read_as_people_type_it, COUNT(levels))
{
    struct outcome outcome = log_steps(levels[_i].value, "debug info warning error");

    ck_assert_uint_eq(count_of(outcome.err, "] mock "), levels[_i].lines);
    ck_assert_uint_eq(count_of(outcome.err, "] mock error: error\n"), levels[_i].lines > 0);
    assert_lacks(outcome.err, "cannot use");
    ck_assert_str_eq(outcome.out, "");
}

TEST(adapters_variable_wins_part_by_part_even_when_zero)
{
    setenv("URLAST_LOG_MOCK", "0", 1);
    assert_lacks(log_steps("debug", "error").err, "] mock ");
    setenv("URLAST_LOG_MOCK", "off", 1);
    assert_lacks(log_steps("debug", "error").err, "] mock ");
    setenv("URLAST_LOG_MOCK", "debug", 1);
    assert_contains(log_steps("level:0;output:-", "debug").out, "] mock debug: debug\n");
    setenv("URLAST_LOG_LOADER", "level:info;output:stdout", 1);
    assert_contains(log_steps("0", "").out, "] loader info: loaded adapter 'mock' (built in)\n");
}

static const char *const bad_values[][2] = {
    {"loud", "urlast: URLAST_LOG: cannot use 'loud': a level is quiet, error,"},
    {"-1", "cannot use '-1'"},
    {"level:", "cannot use 'level:'"},
    {"flush:often;level:2", "cannot use 'flush:often'"},
    {"colour:red", "a part is level:LEVEL, flush:LEVEL or output:OUTPUT"},
    {"output:file", "an output is stdout, -, stderr or file,PATH"},
    {"output:syslog\033", "cannot use 'output:syslog\\x1b'"},
    {"output:file,/absent/log",
     "cannot open /absent/log: No such file or directory; logging to stderr"},
    {"output:file,/dev/full",
     "cannot write to /dev/full: No space left on device; logging to stderr"},
    {"output:file,fifo", "fifo: No such device or address; logging to stderr"},
};

TEST_EACH(fault_is_reported_once_and_logging_goes_on_to_stderr, COUNT(bad_values))
{
    ck_assert_int_eq(run("mkfifo %s", scratch_path("fifo")).status, 0);

    struct outcome outcome = log_steps(bad_values[_i][0], "warning error1 error2");

    assert_contains(outcome.err, bad_values[_i][1]);
    ck_assert_uint_eq(count_of(outcome.err, "urlast: "), 1);
    ck_assert_uint_eq(count_of(outcome.err, "] mock "), 3);
}

TEST(unwritable_file_is_reported_whatever_the_level)
{
    assert_contains(log_steps("level:0;output:file,/absent/log", "").err,
                    "cannot open /absent/log");
}

TEST(full_stdout_loses_nothing)
{
    struct outcome outcome = log_steps("level:1;output:stdout", "error >/dev/full");

    assert_contains(outcome.err, "cannot write to stdout: No space left on device");
    assert_contains(outcome.err, "] mock error: error\n");
}

TEST_EACH(closed_pipe_and_size_limit_do_not_end_the_program, 2)
{
    setenv("URLAST_LOG", _i ? "level:info;output:file,log" : "level:info;output:-", 1);

    struct outcome outcome =
        run("cd %s; { (%s; %s flood; echo status $? >&2) | head -c 1 >/dev/null; } 2>&1 | cat",
            scratch_path(""), _i ? "ulimit -f 8" : ":", build_path("tests/log-steps"));

    assert_contains(outcome.out,
                    _i ? "File too large; logging to stderr" : "Broken pipe; logging to stderr");
    assert_contains(outcome.out, "mock info: flood\nstatus 0\n");
}

TEST_EACH(exit_from_a_signal_handler_does_not_hang, 10)
{
    skip_if_sanitized("sanitizers object to exit in a signal handler");

    ck_assert_int_eq(log_steps("level:info;output:file,log", "atexit signal").status, 0);
    assert_contains(read_file(scratch_path("log")), "from atexit\n");
}

TEST(path_may_hold_spaces_commas_colons_and_placeholders)
{
    char host[256];
    struct outcome outcome =
        log_steps("output: File, My log, 12:30 %h.%p.%%p.%d ;level:1\r", "pid error");

    gethostname(host, sizeof host);
    ck_assert_str_eq(
        read_file(scratch_path(format("My log, 12:30 %s.%s.%%p.%%d", host, outcome.out))),
        format("urlast[%s] mock error: error\n", outcome.out));
}

TEST(quotes_around_a_path_are_not_part_of_it)
{
    log_steps("output:file,\"my log\"", "error");
    assert_contains(read_file(scratch_path("my log")), "] mock error: error\n");
}

TEST(modules_that_are_set_to_off_stay_out)
{
    setenv("URLAST_REPORT", "'off'", 1);
    setenv("URLAST_INJECT", "0", 1);
    setenv("LD_DEBUG", "files", 1);

    const char *loaded = log_steps("", "").err;

    assert_contains(loaded, "liburlast.so");
    assert_lacks(loaded, "report.so");
    assert_lacks(loaded, "liburlast-testing");
}

#define TO_FILE "level:info;output:file,log"

TEST(file_is_appended_to_and_nothing_is_lost_at_exit_or_doubled_by_fork)
{
    write_file(scratch_path("log"), "earlier\n");
    ck_assert_str_eq(log_steps(TO_FILE, "atexit info1 fork info2").err, "");

    const char *log = read_file(scratch_path("log"));
    const char *const in_order[] = {"earlier\n",        "info1\n", "from a fork handler\n",
                                    "from the child\n", "info2\n", "from atexit\n"};

    for (size_t i = 0; i < COUNT(in_order); i++) {
        ck_assert_uint_eq(count_of(log, in_order[i]), 1);
        ck_assert(i == 0 || strstr(log, in_order[i]) > strstr(log, in_order[i - 1]));
    }
}

TEST_EACH(errors_and_the_flush_level_reach_the_file_at_once, 2)
{
    log_steps(_i ? TO_FILE ";flush:info" : TO_FILE ";flush:quiet", "info1 error info2 _exit");
    assert_contains(read_file(scratch_path("log")), "info1\n");
    assert_contains(read_file(scratch_path("log")), "error\n");
    ck_assert_uint_eq(count_of(read_file(scratch_path("log")), "info2\n"), _i);
}

TEST(child_of_fork_gets_a_file_of_its_own)
{
    const char *parent = scratch_path(log_steps("level:info;output:file,%p", "fork pid info").out);

    assert_lacks(read_file(parent), "from the child");
    ck_assert_str_eq(run("cat %s/* | grep -c 'from the child'", scratch_path("")).out, "1\n");
}

TEST(lines_never_go_to_a_file_that_took_over_the_descriptor)
{
    log_steps(TO_FILE, "info reuse error");
    ck_assert_str_eq(read_file(scratch_path("own-file")), "");
    ck_assert_uint_eq(count_of(read_file(scratch_path("log")), "] mock "), 2);
}

TEST(closed_stdout_does_not_become_the_log)
{
    log_steps("level:1;output:file,log", "error pid >&-");
    ck_assert_str_eq(strchr(read_file(scratch_path("log")), ']'), "] mock error: error\n");
}

static void assert_lines_unmixed(char *log, size_t wanted)
{
    size_t count = 0;

    for (char *line, *rest = log; (line = strsep(&rest, "\n")) && *line; count++) {
        const char *text = strstr(line, "error: e");

        ck_assert_msg(text && strspn(text + 8, (char[]){text[8], 0}) == strlen(text + 8),
                      "mixed: %.80s", line);
    }
    ck_assert_uint_eq(count, wanted);
}

TEST_EACH(long_lines_of_processes_never_mix_in_a_file_or_a_pipe, 2)
{
    setenv("URLAST_LOG", _i ? "level:1;output:file,log" : "level:1;output:-", 1);
    run("cd %s; { for c in a b c d; do line=e$(head -c 100000 /dev/zero | tr '\\0' $c); "
        "%s $line $line $line $line $line $line $line $line & done; wait; } | cat >> log",
        scratch_path(""), build_path("tests/log-steps"));
    assert_lines_unmixed(read_file(scratch_path("log")), 32);
}

static void log_own_letter(size_t index)
{
    for (size_t i = 0; i < 500; i++)
        urLog(NULL, UR_LOGGER_LEVEL_ERROR, "e%s",
              repeat((char[]){(char)('a' + index), 0}, 1 + i * 5));
}

TEST(lines_of_threads_never_mix)
{
    setenv("URLAST_LOG", format("level:1;output:file,%s", scratch_path("log")), 1);
    run_threads(4, log_own_letter);
    assert_lines_unmixed(read_file(scratch_path("log")), 2000);
}

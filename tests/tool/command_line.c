#include "tool.h"

#include <urlast/urlast.h>

static const struct {
    const char *arguments;
    int status;
    const char *complaint;
} mistakes[] = {
    {"", 2, "a command is needed"},
    {"rnu", 2, "unknown command 'rnu'; the nearest is 'run'"},
    {"--json x run true", 2, "a command must come before '--json'"},
    {"run", 2, "no program is named"},
    {"run --backtrace --", 2, "no program is named"},
    {"run --bactrace true", 2, "unknown option '--bactrace'; the nearest is --backtrace"},
    {"run -x true", 2, "unknown option '-x'"},
    {"run --json", 2, "--json needs a value"},
    {"run --json -- true", 2, "--json needs a value"},
    {"run --ignore hots:2 true", 2, "the nearest is host"},
    {"run --sync=1 true", 2, "--sync takes no value"},
    {"run --error-exitcode 256 true", 2, "from 0 to 255, not '256'"},
    {"run --error-exitcode true", 2, "not 'true'"},
    {"run --inject mock:urCallMok true", 2, "the nearest is urCallMock"},
    {"run --json /no/such/file true", 125, "cannot write '/no/such/file': No such file"},
    {"run -- no-such-program", 127, "cannot run 'no-such-program': No such file"},
    {"run -- ./LICENSE", 126, "cannot run './LICENSE': Permission denied"},
    {"run -- \"$(printf 'a\\033b')\"", 127, "cannot run 'a\\x1bb'"},
    {"sweep", 2, "no program is named"},
    {"sweep --timeout 0 true", 2, "above 0, not '0'"},
    {"sweep --timeout 5m true", 2, "not '5m'"},
    {"sweep --limit 0 true", 2, "--limit needs a number from 1"},
    {"sweep -- no-such-program", 127, "cannot run 'no-such-program'"},
    {"list all", 2, "takes no argument"},
    {"explain", 2, "no code is named"},
    {"explain host ' '", 2, "no code is named"},
    {"explain host", 2, "a code must follow 'host'"},
    {"explain host 1 2", 2, "also got '2'"},
    {"explain hots 2", 2, "no adapter is named 'hots'; the nearest is host"},
    {"explain host ENOMEN", 1, "'ENOMEN' is no code of host; the nearest is ENOMEM"},
    {"explain host -12", 1, "the nearest is ENOMEM"},
    {"explain host 99999999999999999999", 1, "is no code of host"},
    {"explain 123456", 1, "is no code of any adapter"},
    {"--version >/dev/full", 125, "cannot write to standard output"},
};

TEST_EACH(mistake_gets_its_cause_and_the_usual_status, COUNT(mistakes))
{
    struct outcome outcome = run("%s %s", URLAST, mistakes[_i].arguments);

    assert_contains(outcome.err, mistakes[_i].complaint);
    ck_assert_uint_eq(count_of(outcome.err, "\n"), 1);
    ck_assert_int_eq(outcome.status, mistakes[_i].status);
    ck_assert_str_eq(outcome.out, "");
}
END_TEST

static const char *const help_requests[] = {
    "--help", "-h", "help", "run --help", "sweep -h", "list --help", "explain --help"};

TEST_EACH(help_goes_to_stdout, COUNT(help_requests))
{
    struct outcome outcome = run("%s %s", URLAST, help_requests[_i]);

    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "usage: urlast run");
}
END_TEST

TEST(version_is_the_library_s)
{
    ck_assert_str_eq(run("%s --version", URLAST).out, "urlast " URLAST_VERSION "\n");
}
END_TEST

TEST(options_end_at_the_program)
{
    ck_assert_str_eq(run("%s run %s call 2 --json", URLAST, SUBJECT).out, "..");
}
END_TEST

static const char *const spellings[] = {"host 12",     "host 0xC",    "host 012",
                                        "host enomem", "HOST ENOMEM", "' host' ' 12\r'",
                                        "-- host +12", "ENOMEM",      "12"};

TEST_EACH(explain_takes_a_code_however_it_is_typed, COUNT(spellings))
{
    struct outcome outcome = run("%s explain %s", URLAST, spellings[_i]);

    ck_assert_int_eq(outcome.status, 0);
    assert_contains(
        outcome.out,
        "host: ENOMEM (12)\n    unified result: UR_RESULT_ERROR_OUT_OF_HOST_MEMORY (38)\n");
}
END_TEST

TEST(list_shows_platforms_and_why_an_adapter_did_not_load)
{
    write_file(scratch_path("liburlast_broken.so"), "not a library");

    /* Mesa leaks a block when it is unloaded, which a sanitizer would put down to the tool. */
    struct outcome outcome = run("VK_ICD_FILENAMES=/nonexistent URLAST_ADAPTER_PATH=%s %s list",
                                 scratch_path(""), URLAST);

    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "mock: ");
    assert_contains(outcome.out, "\n    platform: ");
    assert_contains(outcome.out, "broken\n    not loaded: ");
    assert_contains(outcome.out, "liburlast_broken.so");
}
END_TEST

static char *complete(const char *words)
{
    return run("PATH=%s:$PATH bash -c '. /usr/share/bash-completion/bash_completion; "
               ". src/tool/urlast.bash; COMP_WORDS=(urlast %s); COMP_LINE=${COMP_WORDS[*]}; "
               "COMP_POINT=${#COMP_LINE}; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _urlast; "
               "echo ${COMPREPLY[*]}'",
               build_path("bin"), words)
        .out;
}

TEST(bash_completes_commands_options_adapters_and_programs)
{
    ck_assert_str_eq(complete("sw"), "sweep\n");
    ck_assert_str_eq(complete("run --json out --b"), "--backtrace --break\n");
    ck_assert_str_eq(complete("sweep --t"), "--timeout\n");
    ck_assert_str_eq(complete("explain op"), "opencl\n");
    ck_assert_str_eq(complete("run --json LICEN"), "LICENSE\n");
    ck_assert_str_eq(complete("run --error-exitcode 1 -- urlas"), "urlast\n");
}
END_TEST

TEST(manual_and_completion_know_every_option)
{
    char *help = run("%s --help", URLAST).out;
    size_t options = 0;

    for (char *next = help; (next = strstr(next, "\n  --")); options++) {
        next += strlen("\n  --");

        char *name = format("%.*s", (int)strcspn(next, " "), next);

        assert_contains(read_file("man/urlast.1"), format(".It Fl -%s", name));
        assert_contains(read_file("src/tool/urlast.bash"), format("--%s", name));
    }
    ck_assert_uint_ge(options, 11);
}
END_TEST

#include "channel.h"
#include "commands.h"
#include "ignore.h"
#include "launch.h"
#include "outcome.h"
#include "output.h"
#include "stack.h"
#include "table.h"
#include "testing/spelling.h"
#include "unwatched.h"
#include "usage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RUNS = 100000,
    CLEAN_RUN_SECONDS = 600,
    /* Without --timeout, a run gets this long, and so many times what the clean one took. */
    SPARE_SECONDS = 5,
    TIMES_THE_CLEAN_RUN = 5
};

struct function {
    char *name; /* "ADAPTER:CALL" */
    int64_t calls;
};

static double time_limit;
static int64_t call_limit = INT64_MAX;

static struct function *functions;
static size_t function_count;
/* In the order that the clean run made the calls. */
static struct row rows[MOST_RUNS], *running;
static size_t row_count;
static bool has_too_many;

static void read_options(int argc, char **argv)
{
    enum { IGNORE = USAGE_FIRST_OPTION, LIMIT, TIMEOUT };
    static const struct option known[] = {
        {"ignore", required_argument, NULL, IGNORE},
        {"limit", required_argument, NULL, LIMIT},
        {"timeout", required_argument, NULL, TIMEOUT},
        USAGE_LAST_OPTIONS,
    };

    for (int option; (option = usage_next_option(argc, argv, known)) != -1;) {
        if (option == IGNORE) {
            ignore_add(optarg);
        } else if (option == LIMIT) {
            call_limit = usage_number("--limit", optarg, 1, MOST_RUNS);
        } else {
            const char *unit = spelling_decimal(spelling_trim(optarg), &time_limit);

            if (!unit || (*unit && !spelling_is_name(unit, "s")) || time_limit <= 0)
                output_die(EXIT_USAGE, "--timeout needs a number of seconds above 0, not '%s'",
                           optarg);
        }
    }
}

static struct function *find_function(const struct failure *call)
{
    char *name = output_format("%s:%s", call->adapter, call->record.call);

    for (size_t i = 0; i < function_count; i++)
        if (strcmp(functions[i].name, name) == 0) {
            free(name);
            return &functions[i];
        }
    functions = output_need(reallocarray(functions, function_count + 1, sizeof *functions));
    functions[function_count] = (struct function){name, 0};
    return &functions[function_count++];
}

/* Each process counts its own calls, so a rule's number may come up more than once. */
static struct report_reply on_census(const struct failure *call)
{
    if (unwatched_take(call))
        return CHANNEL_GO_ON;
    if (call->kind != REPORT_CALL || ignore_matches(call) || has_too_many)
        return CHANNEL_NO_MORE;

    struct function *function = find_function(call);

    while (function->calls < call->record.native && function->calls < call_limit) {
        has_too_many = row_count == MOST_RUNS;
        if (has_too_many)
            break;
        rows[row_count++].rule = output_format("%s@%" PRId64, function->name, ++function->calls);
    }
    return function->calls < call_limit ? CHANNEL_GO_ON : CHANNEL_NO_MORE;
}

static struct report_reply on_failure(const struct failure *failure)
{
    struct stack stack;

    if (unwatched_take(failure))
        return CHANNEL_GO_ON;
    if (!(failure->record.flags & UR_RECORD_INJECTED) || running->site)
        return CHANNEL_NO_MORE;
    outcome_note_injection(failure);
    stack_read(&stack, failure, false);
    running->site = stack.count > 0 ? stack_describe(stack.places) : output_format("?");
    return CHANNEL_GO_ON;
}

static void show_progress(const char *text)
{
    if (!output_is_terminal(stderr))
        return;
    fputs("\r\033[K", stderr);
    escape_puts(stderr, text);
    fflush(stderr);
}

static struct trial take_census(char **program)
{
    show_progress("counting calls");
    channel_open(REPORT_MODE_CENSUS, on_census);

    struct trial clean =
        trial_run(program, time_limit > 0 ? time_limit : CLEAN_RUN_SECONDS, outcome_learn_line);
    int crash = outcome_crash_signal(&clean);

    channel_close();
    show_progress("");
    unwatched_conclude();
    if (clean.interruption)
        launch_die_of(clean.interruption);
    if (clean.timed_out)
        output_die(EXIT_TOOL_FAILED,
                   "sweep: '%s' ran for over %.1f s with nothing injected; raise --timeout",
                   program[0], clean.seconds);
    if (crash)
        output_die(EXIT_TOOL_FAILED, "sweep: '%s' crashes with nothing injected: %s", program[0],
                   strsignal(crash));
    if (has_too_many)
        output_die(EXIT_TOOL_FAILED,
                   "sweep: '%s' makes over %d calls; choose among them with --limit or --ignore",
                   program[0], MOST_RUNS);
    if (row_count == 0)
        output_die(EXIT_TOOL_FAILED, "sweep: '%s' made no call that can be failed", program[0]);
    return clean;
}

/* Returns the signal that interrupted it, or 0. Rows that were not run are dropped. */
static int run_rows(char **program, const struct trial *clean)
{
    for (size_t i = 0; i < row_count; i++) {
        char *progress = output_format("%zu of %zu: %.60s", i + 1, row_count, rows[i].rule);

        show_progress(progress);
        free(progress);
        running = &rows[i];
        setenv(RULES_VARIABLE, running->rule, 1);
        channel_open(0, on_failure);

        struct trial trial = trial_run(program, time_limit, outcome_hear_line);

        channel_close();
        if (trial.interruption) {
            row_count = i;
            return trial.interruption;
        }
        running->outcome = outcome_judge(clean, &trial, &running->detail);
    }
    return 0;
}

int command_sweep(int argc, char **argv)
{
    read_options(argc, argv);
    unsetenv(RULES_VARIABLE);
    launch_prepare();

    char **program = argv + optind;
    struct trial clean = take_census(program);

    if (time_limit <= 0)
        time_limit = SPARE_SECONDS + TIMES_THE_CLEAN_RUN * clean.seconds;

    int interruption = run_rows(program, &clean);

    show_progress("");
    table_print(rows, row_count, program);
    if (interruption)
        launch_die_of(interruption);
    for (size_t i = 0; i < row_count; i++)
        if (rows[i].outcome == OUTCOME_CRASHED || rows[i].outcome == OUTCOME_HUNG)
            return EXIT_FAILURE;
    return unwatched_conclude() ? EXIT_TOOL_FAILED : EXIT_SUCCESS;
}

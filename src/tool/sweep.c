#include "census.h"
#include "channel.h"
#include "commands.h"
#include "hooks.h"
#include "ignore.h"
#include "injection.h"
#include "known_names.h"
#include "launch.h"
#include "output.h"
#include "process_names.h"
#include "stack.h"
#include "survivors.h"
#include "testing/spelling.h"
#include "unwatched.h"
#include "usage.h"

#include <stdlib.h>
#include <string.h>

enum {
    CLEAN_RUN_SECONDS = 600,
    /* Without --timeout, a run gets this long, and so many times what the clean one took. */
    SPARE_SECONDS = 5,
    TIMES_THE_CLEAN_RUN = 5
};

static double time_limit;
static int64_t call_limit = INT64_MAX;

static struct census census;

/* The row that is being run, and the call that was failed for it. */
static struct running {
    struct row *row;
    uint64_t process;
    char *call; /* NULL until then */
} running;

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
            call_limit = usage_number("--limit", optarg, 1, CENSUS_MOST_ROWS);
        } else {
            const char *unit = spelling_decimal(spelling_trim(optarg), &time_limit);

            if (!unit || (*unit && !spelling_is_name(unit, "s")) || time_limit <= 0)
                output_die(EXIT_USAGE, "--timeout needs a number of seconds above 0, not '%s'",
                           optarg);
        }
    }
}

static struct report_reply on_clean_report(const struct failure *report)
{
    if (report->kind == REPORT_CALL)
        return census_count(report, call_limit);
    if (report->kind == REPORT_START)
        known_names_note_process(report->pid);
    unwatched_take(report);
    return CHANNEL_NO_MORE;
}

static void on_clean_line(int stream, const char *line, size_t length)
{
    unwatched_overhear(line);
    outcome_learn_line(stream, line, length);
}

static struct report_reply on_call(const struct failure *call)
{
    struct report_reply reply = injection_decide(call);

    if (reply.action == REPORT_REFUSE) {
        running.process = call->process;
        running.call = output_format("%s", call->record.call);
    }
    return reply;
}

/* The program may inject failures of its own, which are not the row's. */
static bool is_failure_of_row(const struct failure *failure)
{
    return running.call && failure->process == running.process &&
           strcmp(failure->record.call, running.call) == 0;
}

static struct report_reply on_trial_report(const struct failure *report)
{
    struct stack stack;

    if (report->kind == REPORT_CALL)
        return on_call(report);
    if (unwatched_take(report) || !(report->record.flags & UR_RECORD_INJECTED) || running.row->site)
        return CHANNEL_NO_MORE;
    if (is_failure_of_row(report)) {
        outcome_note_injection(report);
        stack_read(&stack, report, false);
        running.row->site = stack.count > 0 ? stack_describe(stack.places) : output_format("?");
    }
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
    channel_open(REPORT_MODE_CALLS | ignore_modes(), on_clean_report);

    struct trial clean =
        trial_run(program, time_limit > 0 ? time_limit : CLEAN_RUN_SECONDS, on_clean_line);
    int crash = outcome_crash_signal(&clean);
    bool left_processes = clean.left_processes || survivors_find_reporter();

    channel_close();
    census = census_finish();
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
    if (census.has_too_many)
        output_die(EXIT_TOOL_FAILED,
                   "sweep: '%s' makes over %d calls; choose among them with --limit or --ignore",
                   program[0], CENSUS_MOST_ROWS);
    if (left_processes)
        output_note("sweep: '%s' does not wait for all of its processes, so calls may be left out",
                    program[0]);
    if (census.row_count == 0)
        output_die(EXIT_TOOL_FAILED, "sweep: '%s' made no call that can be failed", program[0]);
    return clean;
}

/* Returns the signal that interrupted it, or 0. */
static int run_row(struct row *row, const char *rule, char **program, const struct trial *clean)
{
    running = (struct running){.row = row};
    process_names_forget();
    injection_set(rule);
    channel_open(injection_modes(), on_trial_report);

    struct trial trial = trial_run(program, time_limit, outcome_hear_line);

    channel_close();
    free(running.call);
    free(row->detail);
    row->outcome = outcome_judge(clean, &trial, &row->detail);
    return trial.interruption;
}

/* Returns the signal that interrupted it, or 0. Rows that were not run are dropped. */
static int run_rows(char **program, const struct trial *clean)
{
    for (size_t i = 0; i < census.row_count; i++) {
        struct row *row = &census.rows[i];
        char *progress = output_format("%zu of %zu: %.60s", i + 1, census.row_count, row->rule);

        show_progress(progress);
        free(progress);

        int interruption = run_row(row, row->rule, program, clean);

        if (!interruption && row->outcome == OUTCOME_UNREACHED && row->spare_rule) {
            free(row->rule);
            row->rule = row->spare_rule;
            interruption = run_row(row, row->rule, program, clean);
        }
        if (interruption) {
            census.row_count = i;
            return interruption;
        }
    }
    return 0;
}

static int exit_status(void)
{
    bool was_blind = unwatched_conclude();

    for (size_t i = 0; i < census.row_count; i++)
        if (census.rows[i].outcome == OUTCOME_CRASHED || census.rows[i].outcome == OUTCOME_HUNG)
            return EXIT_FAILURE;
    return was_blind ? EXIT_TOOL_FAILED : EXIT_SUCCESS;
}

int command_sweep(int argc, char **argv)
{
    read_options(argc, argv);
    unsetenv(RULES_VARIABLE);
    unsetenv(RULES_STAY_VARIABLE);
    hooks_prepare(argv[optind]);

    char **program = argv + optind;
    struct trial clean = take_census(program);

    if (time_limit <= 0)
        time_limit = SPARE_SECONDS + TIMES_THE_CLEAN_RUN * clean.seconds;

    int interruption = run_rows(program, &clean);

    show_progress("");
    table_print(census.rows, census.row_count, program);
    if (interruption)
        launch_die_of(interruption);
    ignore_remark();
    return exit_status();
}

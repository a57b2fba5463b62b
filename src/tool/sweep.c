#include "census.h"
#include "channel.h"
#include "commands.h"
#include "hooks.h"
#include "ignore.h"
#include "injection.h"
#include "json.h"
#include "json_file.h"
#include "known_names.h"
#include "launch.h"
#include "output.h"
#include "row.h"
#include "survivors.h"
#include "unwatched.h"
#include "usage.h"
#include "workers.h"

#include <stdlib.h>
#include <string.h>

enum {
    CLEAN_RUN_SECONDS = 600,
    /* Without --timeout, a run gets this long, and so many times what the clean one took, for
     * each run that it shares the machine with. */
    SPARE_SECONDS = 5,
    TIMES_THE_CLEAN_RUN = 5
};

static double time_limit;
static int64_t call_limit = INT64_MAX;
static size_t jobs = 1;
static const char *json_path;

static struct census census;

static void read_options(int argc, char **argv)
{
    enum { IGNORE = USAGE_FIRST_OPTION, JSON, LIMIT, TIMEOUT };
    static const struct option known[] = {
        {"ignore", required_argument, NULL, IGNORE},   {"jobs", required_argument, NULL, 'j'},
        {"json", required_argument, NULL, JSON},       {"limit", required_argument, NULL, LIMIT},
        {"timeout", required_argument, NULL, TIMEOUT}, USAGE_LAST_OPTIONS,
    };

    for (int option; (option = usage_next_option(argc, argv, known)) != -1;) {
        if (option == IGNORE) {
            ignore_add(optarg);
        } else if (option == 'j') {
            jobs = (size_t)usage_number("-j", optarg, 1, WORKERS_MOST);
        } else if (option == JSON) {
            json_path = optarg;
        } else if (option == LIMIT) {
            call_limit = usage_number("--limit", optarg, 1, CENSUS_MOST_ROWS);
        } else {
            time_limit = usage_seconds("--timeout", optarg);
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
    outcome_end_clean_run();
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

static void on_result(const struct row *row)
{
    static size_t done;
    char *progress = output_format("%zu of %zu: %.60s", ++done, census.row_count, row->rule);

    show_progress(progress);
    free(progress);
    if (json_file_is_open()) {
        char *line = json_sweep_row(row);

        json_file_write(line);
        free(line);
    }
}

static bool all_was_watched(void)
{
    return !unwatched_conclude();
}

static void drop_rows_not_run(void)
{
    size_t kept = 0;

    for (size_t i = 0; i < census.row_count; i++)
        if (census.rows[i].detail)
            census.rows[kept++] = census.rows[i];
    census.row_count = kept;
}

static int exit_status(bool has_failed)
{
    for (size_t i = 0; i < census.row_count; i++)
        if (census.rows[i].outcome <= OUTCOME_HUNG)
            return EXIT_FAILURE;
    return has_failed || json_file_has_failed() ? EXIT_TOOL_FAILED : EXIT_SUCCESS;
}

int command_sweep(int argc, char **argv)
{
    read_options(argc, argv);
    if (json_path)
        json_file_open(json_path);
    unsetenv(RULES_VARIABLE);
    unsetenv(RULES_STAY_VARIABLE);
    hooks_prepare(argv[optind]);

    char **program = argv + optind;
    struct trial clean = take_census(program);

    if (jobs > census.row_count)
        jobs = census.row_count;
    if (time_limit <= 0)
        time_limit = SPARE_SECONDS + TIMES_THE_CLEAN_RUN * clean.seconds * (double)jobs;
    row_prepare(program, time_limit, &clean);

    struct work_end end = workers_run(&(struct work){.rows = census.rows,
                                                     .row_count = census.row_count,
                                                     .worker_count = jobs,
                                                     .run_row = row_run,
                                                     .conclude = all_was_watched,
                                                     .on_result = on_result});

    show_progress("");
    drop_rows_not_run();
    if (!json_file_is_standard_output())
        table_print(census.rows, census.row_count, program);
    if (end.interruption)
        launch_die_of(end.interruption);
    ignore_remark();
    return exit_status(end.has_failed);
}

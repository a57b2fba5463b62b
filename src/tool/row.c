#include "row.h"

#include "channel.h"
#include "injection.h"
#include "output.h"
#include "process_names.h"
#include "stack.h"
#include "unwatched.h"

#include <stdlib.h>
#include <string.h>

/* Before output is called wrong, it is compared with at least this many clean runs. */
enum { LEAST_CLEAN_RUNS = 3 };

static struct {
    char **program;
    double time_limit;
    struct trial clean;
    unsigned clean_runs;
    bool is_unsteady;
} sweep;

/* The row that is being run, and the call that was failed for it. */
static struct running {
    struct row *row;
    uint64_t process;
    char *call; /* NULL until then */
} running;

void row_prepare(char **program, double time_limit, const struct trial *clean)
{
    sweep.program = program;
    sweep.time_limit = time_limit;
    sweep.clean = *clean;
    sweep.clean_runs = 1;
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

/* Returns the signal that interrupted it, or 0, as the next do. */
static int run_with_failure(struct row *row)
{
    free(row->site);
    free(row->detail);
    row->site = NULL;
    running = (struct running){.row = row};
    process_names_forget();
    injection_set(row->rule);
    channel_open(injection_modes(), on_trial_report);

    struct trial trial = trial_run(sweep.program, sweep.time_limit, outcome_hear_line);

    channel_close();
    free(running.call);
    row->outcome = outcome_judge(&sweep.clean, &trial, &row->detail);
    if (*trial.incident && (row->outcome == OUTCOME_CRASHED || row->outcome == OUTCOME_HUNG)) {
        char *end = row->detail;

        row->detail = output_format("%s; %s", end, trial.incident);
        free(end);
    }
    return trial.interruption;
}

static struct report_reply pass_over(const struct failure *report)
{
    (void)report;
    return CHANNEL_NO_MORE;
}

static int run_clean_again(void)
{
    channel_open(0, pass_over);

    struct trial trial = trial_run(sweep.program, sweep.time_limit, outcome_learn_line);

    channel_close();
    outcome_end_clean_run();
    sweep.clean_runs++;
    if (!trial.interruption && trial.status != sweep.clean.status && !sweep.is_unsteady) {
        sweep.is_unsteady = true;
        output_note("sweep: '%s' does not always end the same way with nothing injected, so wrong "
                    "output may be missed",
                    sweep.program[0]);
    }
    return trial.interruption;
}

int row_run(struct row *row)
{
    int interruption = run_with_failure(row);

    if (!interruption && row->outcome == OUTCOME_UNREACHED && row->spare_rule) {
        free(row->rule);
        row->rule = row->spare_rule;
        interruption = run_with_failure(row);
    }
    if (interruption || row->outcome != OUTCOME_WRONG_OUTPUT)
        return interruption;

    /* The row runs again first, so that clean runs lie on both sides of it in time. What the
     * program prints of the clock has then differed between them too. */
    interruption = run_with_failure(row);
    while (!interruption && row->outcome == OUTCOME_WRONG_OUTPUT) {
        interruption = run_clean_again();
        free(row->detail);
        row->outcome = outcome_judge_again(&row->detail);
        if (sweep.clean_runs >= LEAST_CLEAN_RUNS)
            break;
    }
    return interruption;
}

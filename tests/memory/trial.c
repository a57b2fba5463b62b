#include "trial.h"

#include "allocator.h"

#include <urlast/host.h>

static struct {
    void (*scenario)(void);
    size_t allowed;
    bool for_good, failed;
} trial;

static void run_scenario(size_t index)
{
    (void)index;
    fail_allocation(trial.allowed, trial.for_good);
    trial.scenario();
    trial.failed = stop_failing();
}

static void flush_journal(size_t index)
{
    (void)index;
    for (int i = 0; i < 256; i++)
        UR_CHECK_PTHREAD(EINVAL);
}

/* Each trial has a process, so that what is allocated only once fails too. It then runs again,
 * when all that is meant to stay has been made, and must leave no more behind. */
static void run_trial(void *unused)
{
    size_t allowed = trial.allowed;

    (void)unused;
    run_threads(1, run_scenario);

    bool failed = trial.failed;

    trial.allowed = SIZE_MAX / 2;
    for (int i = 0; i < 2; i++)
        run_threads(1, run_scenario);
    run_threads(1, flush_journal);

    size_t before = live_bytes();

    trial.allowed = allowed;
    run_threads(1, run_scenario);
    run_threads(1, flush_journal);
    require(live_bytes() <= before);
    _exit(failed ? SOMETHING_FAILED : NOTHING_FAILED);
}

void fail_each_allocation(void (*scenario)(void))
{
    trial.scenario = scenario;
    for (int for_good = 0; for_good <= 1; for_good++) {
        struct outcome outcome;

        trial.for_good = for_good;
        trial.allowed = 0;
        while ((outcome = run_function(run_trial, NULL)).status == SOMETHING_FAILED)
            trial.allowed++;
        ck_assert_msg(outcome.status == NOTHING_FAILED, "status %d after %zu allocations: %s",
                      outcome.status, trial.allowed, outcome.err);
        ck_assert_uint_gt(trial.allowed, 0);
    }
}

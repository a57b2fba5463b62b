/* A test cannot make the kernel reuse a thread's id, so this calls the ur bridge's code directly.
 */
#include "ur/workers.h"
#include "support/core.h"

#include <urlast/cuda.h>

TEST(thread_that_takes_over_an_ended_readers_id_may_be_a_worker)
{
    int64_t id = workers_exclude_this_thread();
    uint64_t own_failure = urMarkJournal();

    UR_CHECK_CU(1);
    ck_assert(!workers_include(id, own_failure));
    ck_assert(workers_include(id + 1, own_failure));
    workers_note_thread_exit();
    ck_assert(!workers_include(id, own_failure));
    ck_assert(workers_include(id, urMarkJournal()));
}

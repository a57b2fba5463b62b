/* A driver has started once it has been asked for devices, and a lull has followed: a moment with
 * no such call under way on any thread. */
#include "startup.h"

#include "tracked.h"

#include <pthread.h>

/* The lock of the table of objects guards these two. */
static size_t listings_under_way;
static uint64_t lulls;

static _Atomic bool ever_listed, forked_after_listing;

static void note_fork(void)
{
    forked_after_listing = ever_listed;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

void startup_begin_listing(void)
{
    ever_listed = true;
    objects_lock();
    listings_under_way++;
    objects_unlock();
}

void startup_end_listing(cl_platform_id platform)
{
    objects_lock();

    struct facts *facts = facts_of(tracked_find(platform, KIND_PLATFORM));

    if (facts && !facts->started_at)
        facts->started_at = lulls + 1;
    if (--listings_under_way == 0)
        lulls++;
    objects_unlock();
}

static bool has_started(cl_platform_id platform)
{
    const struct facts *facts = facts_of(tracked_find(platform, KIND_PLATFORM));

    return facts && facts->started_at && facts->started_at <= lulls;
}

bool startup_is_over(cl_platform_id platform)
{
    objects_lock();

    bool over = has_started(platform);

    objects_unlock();
    return over;
}

bool startup_may_be_running(cl_platform_id platform)
{
    objects_lock();

    bool running = listings_under_way && !has_started(platform);

    objects_unlock();
    return running;
}

bool startup_was_in_parent(void)
{
    return forked_after_listing;
}

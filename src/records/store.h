/* One thread's results: the last of each adapter, and a short history.
 *
 * A thread allocates its store at its first result. If it cannot, it notes which slots failed, and
 * those read as one static record that says so. Nothing here changes errno. */
#ifndef RECORDS_STORE_H
#define RECORDS_STORE_H

#include "base/thread_state.h"
#include "records/history.h"

#include <sys/queue.h>

/* Private to src/records. It is declared here so that store_last can be inlined in a query. */
struct store {
    struct entry *last[SLOT_COUNT];
    unsigned newest_slot;
    unsigned platformless_slot; /* of the latest result that named no platform */
    int64_t thread_id;
    uint64_t edits; /* counts the changes that take no sequence number */
    /* The history's sequence number at the last mark, and at the last clear of each slot. */
    uint64_t marked_at, cleared_at[SLOT_COUNT];
    bool exit_deferred;
    LIST_ENTRY(store) all;
    struct history history;
    struct pool pool;
};

extern HIDDEN const ur_record_t record_lost;

static inline const ur_record_t *store_last(unsigned slot)
{
    const struct store *store = this_thread.store;

    if (LIKELY(store))
        return LIKELY(store->last[slot]) ? &store->last[slot]->copy.record : &record_none;
    return this_thread.lost_slots >> slot & 1 ? &record_lost : &record_none;
}

/* The slot this thread last recorded in, among those not cleared since; the loader's if none. */
unsigned store_newest_slot(void);
void store_make_newest(unsigned slot);
/* The slot of this thread's newest result that names no platform; the loader's if it had none. */
unsigned store_platformless_slot(void);
/* Differs after any change to this thread's records. */
uint64_t store_revision(void);

/* The next three copy `record`, whose strings may be those of a kept result. They return the copy,
 * or `record` itself if there was no memory for one. */

/* A new result, with the next sequence number. A thread id of 0 means this thread. */
const ur_record_t *store_add(unsigned slot, const ur_record_t *record);
/* The same for a failure that a hook or a check macro caught, which also goes into the journal. */
const ur_record_t *store_add_caught(unsigned slot, const ur_record_t *record);
/* Makes an earlier result, perhaps in other words, the slot's last again. It replaces its old self
 * in the history, and is the thread's newest only if its sequence number says so. */
const ur_record_t *store_reinstate(unsigned slot, const ur_record_t *record);
void store_clear(unsigned slot);

/* As urMarkHistory and urGetHistory. */
uint64_t store_mark(void);
unsigned store_history(uint64_t mark, const ur_record_t *records[HISTORY_MOST]);

/* The failures with one code that a slot's hook caught on this thread. */
struct hooked_failures {
    const ur_record_t *kept[HISTORY_MOST + 1]; /* oldest first */
    unsigned count;
    bool some_forgotten; /* there may have been others that no check macro took */
};

/* Lists those caught since the journal's end was `since`. */
void store_list_hooked(unsigned slot, int64_t native, uint64_t since,
                       struct hooked_failures *failures);
/* Whether the thread has marked its history, or cleared the slot, since it recorded `record`. */
bool store_has_moved_on(unsigned slot, const ur_record_t *record);
/* The journal's end just before a hook caught the slot's last result, if that is a hooked failure
 * that no check macro has taken and the thread has not moved on from. Otherwise its end now. */
uint64_t store_before_unchecked_failure(unsigned slot);

#endif

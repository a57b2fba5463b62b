/* One thread's results: the last of each adapter, and a short history. Both point into one pool of
 * entries, allocated at the thread's first result, so a result is written once. */
#ifndef RECORDS_STORE_H
#define RECORDS_STORE_H

#include "records/record.h"

enum { RECENT_COUNT = 16, ROOT_COUNT = 8 };
/* What results that are only history may hold on the heap. Root causes get a largest message. */
#define RECENT_BYTES MEBIBYTE
#define ROOT_BYTES (MESSAGE_LIMIT + MEBIBYTE)

struct entry {
    ur_record_t record;
    unsigned holders;
    unsigned heap_size;
    char *heap; /* the strings, where `room` is too small */
    struct entry *next_free;
    char room[RECORD_ROOM];
};

struct store {
    struct entry *last[SLOT_COUNT];
    struct entry *recent[RECENT_COUNT]; /* indexed by sequence */
    struct entry *free;                 /* never empty */
    int64_t thread_id;
    size_t heap_bytes;
    struct entry *roots[ROOT_COUNT]; /* the first failure after each mark, newest first */
    /* The last heap block let go, kept so that a run of long messages does not allocate. */
    char *spare;
    size_t spare_size;
    bool exit_deferred;
    struct entry pool[SLOT_COUNT + RECENT_COUNT + ROOT_COUNT + 1];
};

struct thread_results {
    struct store *store; /* NULL before the first result */
    uint64_t sequence;
    unsigned newest_slot;
    bool marked;    /* since the last failure */
    uint64_t edits; /* changes that take no sequence number */
    /* What a thread keeps while it cannot allocate a store: its newest result, and which other
     * slots have had one, so that none of them reads as a success. */
    struct makeshift {
        uint32_t failed_slots;
        unsigned slot;
        ur_record_t record;
        char room[96];
    } makeshift;
};

extern HIDDEN THREAD_LOCAL struct thread_results thread_results;
extern HIDDEN const ur_record_t record_lost;

static inline const ur_record_t *store_last(unsigned slot)
{
    const struct store *store = thread_results.store;

    if (LIKELY(store))
        return LIKELY(store->last[slot]) ? &store->last[slot]->record : &record_none;
    if (LIKELY(!(thread_results.makeshift.failed_slots >> slot & 1)))
        return &record_none;
    return slot == thread_results.makeshift.slot ? &thread_results.makeshift.record : &record_lost;
}

/* The slot this thread last recorded in, among those not cleared since; the loader's if none. */
unsigned store_newest_slot(void);
/* Differs after any change to this thread's records. */
static inline uint64_t store_revision(void)
{
    return thread_results.sequence + thread_results.edits;
}

/* Starts a message that one of the next three functions, or store_discard, must finish. */
void store_compose(struct text *message);
void store_discard(struct text *message);

/* Each takes `record` with `message` in place of its own. They may quote the old record. */
/* A new result, with the next sequence number. A thread id of 0 means this thread. */
void store_add(unsigned slot, const ur_record_t *record, struct text *message);
/* The same result in other words, in the history too. The slot must hold one. */
void store_amend(unsigned slot, const ur_record_t *record, struct text *message);
/* The slot's last result again, without adding to the history. It is the thread's newest only if
 * its sequence number says so. */
void store_reinstate(unsigned slot, const ur_record_t *record, struct text *message);
/* Does one of those three with the record's own message. */
typedef void store_function(unsigned slot, const ur_record_t *record, struct text *message);
void store_copy(store_function *keep, unsigned slot, const ur_record_t *record);
void store_clear(unsigned slot);

/* `records` has room for all. Returns how many are newer than `mark`; the oldest is first. */
enum { HISTORY_MOST = RECENT_COUNT + ROOT_COUNT };
unsigned store_history(uint64_t mark, const ur_record_t **records);

/* For the two halves of the store, and for recording a short message with no call but the copy. */

void store_release_heap(struct store *store, struct entry *entry);

/* An entry that this frees still has its heap block, until store_sweep. */
static inline void store_let_go(struct store *store, struct entry *entry)
{
    if (entry && !--entry->holders) {
        entry->next_free = store->free;
        store->free = entry;
    }
}

void store_sweep(struct store *store);

/* Makes the first free entry, which the caller fills in, the newest result. If it returns true the
 * caller must go on to store_tidy; until then every old message is still readable. */
static inline bool store_commit(struct store *store, unsigned slot)
{
    struct entry *entry = store->free;
    uint64_t sequence = ++thread_results.sequence;
    struct entry *replaced = store->last[slot], *aged = store->recent[sequence % RECENT_COUNT];

    thread_results.newest_slot = slot;
    entry->record.sequence = sequence;
    entry->holders = 2;
    store->free = entry->next_free;
    store->last[slot] = store->recent[sequence % RECENT_COUNT] = entry;
    store_let_go(store, replaced);
    store_let_go(store, aged);
    return store->heap_bytes | thread_results.marked;
}

/* Keeps the newest result if it is a root cause, and holds the history to its allowance. */
void store_tidy(struct store *store);

#endif

/* Which earlier results a thread keeps, and how much of them. Private to src/records. */
#ifndef RECORDS_HISTORY_H
#define RECORDS_HISTORY_H

#include "records/pool.h"

enum { HISTORY_MOST = RECENT_COUNT + ROOT_COUNT };
/* What recent results may hold on the heap once they are only history. */
#define RECENT_BYTES MEBIBYTE

struct history {
    uint64_t sequence;                  /* of the newest result */
    struct entry *recent[RECENT_COUNT]; /* indexed by sequence */
    struct entry *roots[ROOT_COUNT];    /* the first failure after each mark, newest first */
};

/* Gives the entry the next sequence number, and holds it in place of the oldest. */
static inline void history_add(struct history *history, struct pool *pool, struct entry *entry)
{
    entry->copy.record.sequence = ++history->sequence;
    pool_hold(pool, &history->recent[history->sequence % RECENT_COUNT], entry);
}

void history_add_root(struct history *history, struct pool *pool, struct entry *entry);
void history_replace(struct history *history, struct pool *pool, const struct entry *old,
                     struct entry *entry);
/* Cuts the older long messages until they fit their allowance. Those in `last` stay whole. */
void history_trim(struct history *history, struct pool *pool, struct entry *const last[SLOT_COUNT]);
/* Lists the results newer than `mark`, oldest first, and returns how many there are. */
unsigned history_list(const struct history *history, uint64_t mark,
                      const ur_record_t *records[HISTORY_MOST]);

#endif

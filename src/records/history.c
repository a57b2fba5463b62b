#include "records/history.h"

/* Root causes have an allowance of their own, which fits a message of the largest size. */
#define ROOT_BYTES (MESSAGE_LIMIT + MEBIBYTE)

void history_add_root(struct history *history, struct pool *pool, struct entry *entry)
{
    for (size_t i = ROOT_COUNT - 1; i > 0; i--)
        pool_hold(pool, &history->roots[i], history->roots[i - 1]);
    pool_hold(pool, &history->roots[0], entry);
}

void history_replace(struct history *history, struct pool *pool, const struct entry *old,
                     struct entry *entry)
{
    for (size_t i = 0; i < RECENT_COUNT; i++)
        if (history->recent[i] == old)
            pool_hold(pool, &history->recent[i], entry);
    for (size_t i = 0; i < ROOT_COUNT; i++)
        if (history->roots[i] == old)
            pool_hold(pool, &history->roots[i], entry);
}

/* Takes the entry's size from `*allowance`, or cuts it to its start if too little is left. */
static void charge(struct pool *pool, struct entry *entry, size_t *allowance)
{
    if (entry->copy.heap_size <= *allowance)
        *allowance -= entry->copy.heap_size;
    else
        pool_shorten(pool, entry, " [cut: the history is full]");
}

void history_trim(struct history *history, struct pool *pool, struct entry *const last[SLOT_COUNT])
{
    size_t allowance = RECENT_BYTES;

    for (uint64_t age = 0; age < RECENT_COUNT; age++) {
        struct entry *entry = history->recent[(history->sequence - age) % RECENT_COUNT];

        /* With a second holder it is a last result or a root. */
        if (entry && entry->holders == 1)
            charge(pool, entry, &allowance);
    }
    allowance = ROOT_BYTES;
    for (size_t i = 0; i < ROOT_COUNT && history->roots[i]; i++)
        if (history->roots[i] != last[history->roots[i]->slot])
            charge(pool, history->roots[i], &allowance);
}

unsigned history_list(const struct history *history, uint64_t mark,
                      const ur_record_t *records[HISTORY_MOST])
{
    uint64_t newest = history->sequence;
    uint64_t forgotten = newest > RECENT_COUNT ? newest - RECENT_COUNT : 0;
    unsigned count = 0;

    if (mark >= newest)
        return 0;
    for (size_t i = ROOT_COUNT; mark < forgotten && i-- > 0;) {
        const ur_record_t *root = history->roots[i] ? &history->roots[i]->copy.record : NULL;

        if (root && root->sequence > mark && root->sequence <= forgotten)
            records[count++] = root;
    }
    for (uint64_t sequence = (mark > forgotten ? mark : forgotten) + 1; sequence <= newest;
         sequence++)
        records[count++] = &history->recent[sequence % RECENT_COUNT]->copy.record;
    return count;
}

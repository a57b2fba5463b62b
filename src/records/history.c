/* Which earlier results a thread keeps, and how much of them. */
#include "records/store.h"

static bool is_among(const struct entry *entry, struct entry *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i] == entry)
            return true;
    return false;
}

static void keep_as_root(struct store *store, struct entry *entry)
{
    store_let_go(store, store->roots[ROOT_COUNT - 1]);
    memmove(store->roots + 1, store->roots, (ROOT_COUNT - 1) * sizeof *store->roots);
    store->roots[0] = entry;
    entry->holders++;
    thread_results.marked = false;
}

/* Takes the entry's size from `*allowance`, or cuts it to its start if too little is left. */
static void charge(struct store *store, struct entry *entry, size_t *allowance)
{
    if (entry->heap_size <= *allowance) {
        *allowance -= entry->heap_size;
        return;
    }
    record_copy(&entry->record, entry->room, RECORD_ROOM, &entry->record,
                " [cut: the history is full]");
    store_release_heap(store, entry);
}

static void trim(struct store *store)
{
    size_t allowance = RECENT_BYTES;

    for (uint64_t age = 0; age < RECENT_COUNT; age++) {
        struct entry *entry = store->recent[(thread_results.sequence - age) % RECENT_COUNT];

        if (entry && entry->heap && entry->holders == 1)
            charge(store, entry, &allowance);
    }
    allowance = ROOT_BYTES;
    for (size_t i = 0; i < ROOT_COUNT && store->roots[i]; i++)
        if (store->roots[i]->heap && !is_among(store->roots[i], store->last, SLOT_COUNT))
            charge(store, store->roots[i], &allowance);
}

void store_tidy(struct store *store)
{
    struct entry *newest = store->recent[thread_results.sequence % RECENT_COUNT];

    if (thread_results.marked && newest->record.severity == UR_SEVERITY_ERROR)
        keep_as_root(store, newest);
    store_sweep(store);
    if (store->heap_bytes > RECENT_BYTES)
        trim(store);
}

unsigned store_history(uint64_t mark, const ur_record_t **records)
{
    const struct store *store = thread_results.store;
    uint64_t newest = thread_results.sequence;
    uint64_t forgotten = newest > RECENT_COUNT ? newest - RECENT_COUNT : 0;
    unsigned count = 0;

    if (mark >= newest)
        return 0;
    if (!store) {
        records[0] = store_last(thread_results.newest_slot);
        return records[0]->sequence > mark;
    }
    for (size_t i = ROOT_COUNT; mark < forgotten && i-- > 0;) {
        const struct entry *root = store->roots[i];

        if (root && root->record.sequence > mark && root->record.sequence <= forgotten)
            records[count++] = &root->record;
    }
    for (uint64_t sequence = (mark > forgotten ? mark : forgotten) + 1; sequence <= newest;
         sequence++) {
        const struct entry *entry = store->recent[sequence % RECENT_COUNT];

        if (entry && entry->record.sequence == sequence)
            records[count++] = &entry->record;
    }
    return count;
}

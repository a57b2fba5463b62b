#include "records/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define LARGEST_SPARE (2 * MEBIBYTE)

THREAD_LOCAL struct thread_results thread_results;

const ur_record_t record_lost =
    STATIC_RECORD(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, UR_SEVERITY_ERROR,
                  "a call failed, and there was no memory to keep its result");

static pthread_key_t exit_key;
static bool have_exit_key;

static void free_store(void *value)
{
    struct store *store = value;

    /* One more round, so that the thread's other destructors can still read its results. */
    if (!store->exit_deferred && pthread_setspecific(exit_key, store) == 0) {
        store->exit_deferred = true;
        return;
    }
    thread_results.store = NULL;
    for (size_t i = 0; i < COUNT(store->pool); i++)
        free(store->pool[i].heap);
    free(store->spare);
    free(store);
}

static void renew_thread_id(void)
{
    if (thread_results.store)
        thread_results.store->thread_id = gettid();
}

__attribute__((constructor(START_RECORDS))) static void start_stores(void)
{
    have_exit_key = pthread_key_create(&exit_key, free_store) == 0;
    pthread_atfork(NULL, NULL, renew_thread_id);
}

static void hold_as_last(struct store *store, unsigned slot)
{
    struct entry *entry = store->free, *replaced = store->last[slot];

    store->free = entry->next_free;
    entry->holders = 1;
    store->last[slot] = entry;
    store_let_go(store, replaced);
    store_sweep(store);
}

static void move_in_makeshift(struct store *store)
{
    struct makeshift *makeshift = &thread_results.makeshift;

    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        if (makeshift->failed_slots >> slot & 1) {
            record_copy(&store->free->record, store->free->room, RECORD_ROOM, store_last(slot), "");
            hold_as_last(store, slot);
        }
    }
    if (makeshift->failed_slots >> makeshift->slot & 1 && makeshift->slot != LOADER_SLOT) {
        store->recent[makeshift->record.sequence % RECENT_COUNT] = store->last[makeshift->slot];
        store->last[makeshift->slot]->holders++;
    }
    makeshift->failed_slots = 0;
}

static struct store *open_store(void)
{
    if (LIKELY(thread_results.store))
        return thread_results.store;

    struct store *store = malloc(sizeof *store);

    if (!store || (have_exit_key && pthread_setspecific(exit_key, store) != 0)) {
        free(store);
        return NULL;
    }
    memset(store, 0, offsetof(struct store, pool));
    for (size_t i = COUNT(store->pool); i-- > 0;) {
        store->pool[i].heap = NULL;
        store->pool[i].next_free = store->free;
        store->free = &store->pool[i];
    }
    store->thread_id = gettid();
    move_in_makeshift(store);
    return thread_results.store = store;
}

/* The loader's if nothing is recorded. */
static unsigned slot_of_highest_sequence(void)
{
    unsigned highest = LOADER_SLOT;
    uint64_t sequence = 0;

    for (unsigned slot = LOADER_SLOT + 1; slot < SLOT_COUNT; slot++) {
        const ur_record_t *record = store_last(slot);

        if (UNLIKELY(record->sequence > sequence)) {
            sequence = record->sequence;
            highest = slot;
        }
    }
    return highest;
}

unsigned store_newest_slot(void)
{
    unsigned newest = thread_results.newest_slot;

    if (LIKELY(newest == LOADER_SLOT || store_last(newest)->severity != UR_SEVERITY_NONE))
        return newest;
    return slot_of_highest_sequence();
}

void store_compose(struct text *message)
{
    struct store *store = thread_results.store;

    if (LIKELY(!store || !store->spare)) {
        text_start(message, MESSAGE_LIMIT);
        return;
    }
    text_start_in(message, store->spare, store->spare_size, MESSAGE_LIMIT);
    message->on_heap = true;
    store->spare = NULL;
    store->spare_size = 0;
}

static void keep_as_spare(struct store *store, char *block, size_t size)
{
    if (!store || size > LARGEST_SPARE || size <= store->spare_size) {
        free(block);
        return;
    }
    free(store->spare);
    store->spare = block;
    store->spare_size = size;
}

void store_discard(struct text *message)
{
    if (message->on_heap)
        keep_as_spare(thread_results.store, message->data, message->capacity);
}

void store_release_heap(struct store *store, struct entry *entry)
{
    store->heap_bytes -= entry->heap_size;
    keep_as_spare(store, entry->heap, entry->heap_size);
    entry->heap = NULL;
}

void store_sweep(struct store *store)
{
    /* One change frees at most an old last result, an aged one and a root. */
    struct entry *entry = store->free;

    for (int freed = 0; freed < 3 && entry && store->heap_bytes; freed++, entry = entry->next_free)
        if (entry->heap)
            store_release_heap(store, entry);
}

/* Writes the record into `entry`, which may be the one that holds it. */
static void fill(struct store *store, struct entry *entry, const ur_record_t *from,
                 struct text *message)
{
    ur_record_t *record = &entry->record;

    if (from != record)
        *record = *from;
    record_gather(record, message);

    size_t size = message->length + 1;
    char *heap = NULL;

    /* A block much larger than the message would use up the history's allowance. */
    if (size > RECORD_ROOM && message->on_heap && message->capacity / 4 <= size) {
        heap = message->data;
        size = message->capacity;
        message->on_heap = false;
    } else if (size > RECORD_ROOM && (heap = malloc(size))) {
        record_copy(record, heap, size, record, "");
    } else {
        record_copy(record, entry->room, RECORD_ROOM, record, text_out_of_memory_note);
    }
    if (entry->heap)
        store_release_heap(store, entry);
    if (heap) {
        entry->heap = heap;
        entry->heap_size = (unsigned)size;
        store->heap_bytes += size;
    }
}

static void fill_makeshift(unsigned slot, ur_record_t record, struct text *message)
{
    struct makeshift *makeshift = &thread_results.makeshift;
    /* The loader's own errors must not displace a result. */
    bool displace = slot != LOADER_SLOT || !(makeshift->failed_slots & ~1U);

    makeshift->failed_slots |= 1U << slot;
    if (!displace)
        return;
    record_gather(&record, message);
    record_copy(&makeshift->record, makeshift->room, sizeof makeshift->room, &record,
                text_out_of_memory_note);
    makeshift->slot = slot;
}

void store_add(unsigned slot, const ur_record_t *record, struct text *message)
{
    struct store *store = open_store();

    if (LIKELY(store)) {
        fill(store, store->free, record, message);
        if (!record->thread_id)
            store->free->record.thread_id = store->thread_id;
        if (store_commit(store, slot))
            store_tidy(store);
    } else {
        ur_record_t added = *record;

        added.thread_id = added.thread_id ? added.thread_id : gettid();
        added.sequence = ++thread_results.sequence;
        thread_results.newest_slot = slot;
        fill_makeshift(slot, added, message);
    }
    store_discard(message);
}

void store_amend(unsigned slot, const ur_record_t *record, struct text *message)
{
    struct store *store = open_store();

    thread_results.edits++;
    if (LIKELY(store))
        fill(store, store->last[slot], record, message);
    else
        fill_makeshift(slot, *record, message);
    store_discard(message);
}

void store_reinstate(unsigned slot, const ur_record_t *record, struct text *message)
{
    struct store *store = open_store();

    thread_results.edits++;
    if (LIKELY(store)) {
        fill(store, store->free, record, message);
        hold_as_last(store, slot);
    } else {
        fill_makeshift(slot, *record, message);
    }
    if (slot == thread_results.newest_slot)
        thread_results.newest_slot = slot_of_highest_sequence();
    else if (store_last(slot)->sequence > store_last(store_newest_slot())->sequence)
        thread_results.newest_slot = slot;
    store_discard(message);
}

void store_copy(store_function *keep, unsigned slot, const ur_record_t *record)
{
    struct text message;

    store_compose(&message);
    text_append(&message, record->message, record->message_length);
    keep(slot, record, &message);
}

void store_clear(unsigned slot)
{
    struct store *store = thread_results.store;

    thread_results.edits++;
    thread_results.makeshift.failed_slots &= ~(1U << slot);
    if (store) {
        store_let_go(store, store->last[slot]);
        store->last[slot] = NULL;
        store_sweep(store);
    }
}

#include "records/journal.h"

#include "base/lock.h"
#include "records/record.h"

#include <stdlib.h>

enum { JOURNAL_COUNT = 256 };
#define JOURNAL_BYTES (2 * MESSAGE_LIMIT)

static struct page {
    ur_record_t record;
    char *heap;
    size_t heap_size;
    char room[RECORD_ROOM];
} pages[JOURNAL_COUNT];

/* Positions count every failure there has been; those from `first` up to `end` are kept. */
static uint64_t first;
static _Atomic uint64_t end;
static size_t heap_bytes;

LOCK_DEFINE_ORDERED(lock, START_RECORDS, NULL);

static void drop_oldest(void)
{
    struct page *page = &pages[first++ % JOURNAL_COUNT];

    heap_bytes -= page->heap_size;
    free(page->heap);
    page->heap = NULL;
}

void journal_add(const ur_record_t *record)
{
    size_t size = record_strings_size(record);
    char *heap = size > RECORD_ROOM ? malloc(size) : NULL;
    size_t heap_size = heap ? size : 0;

    lock_take(&lock);
    uint64_t position = LOAD_RELAXED(end);

    while (position - first == JOURNAL_COUNT ||
           (position > first && heap_bytes + heap_size > JOURNAL_BYTES))
        drop_oldest();

    struct page *page = &pages[position % JOURNAL_COUNT];

    record_copy(&page->record, heap ? heap : page->room, heap ? size : RECORD_ROOM, record,
                text_out_of_memory_note);
    page->heap = heap;
    page->heap_size = heap_size;
    heap_bytes += heap_size;
    atomic_store_explicit(&end, position + 1, memory_order_release);
    lock_drop(&lock);
}

uint64_t journal_end(void)
{
    return atomic_load_explicit(&end, memory_order_acquire);
}

bool journal_read(uint64_t *cursor, const ur_record_t **snapshot, uint64_t *dropped)
{
    *snapshot = NULL;
    *dropped = 0;
    if (*cursor >= journal_end())
        return true;

    lock_take(&lock);
    uint64_t position = *cursor > first ? *cursor : first;

    *snapshot = record_duplicate(&pages[position % JOURNAL_COUNT].record);
    lock_drop(&lock);
    if (!*snapshot)
        return false;
    *dropped = position - *cursor;
    *cursor = position + 1;
    return true;
}

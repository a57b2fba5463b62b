/* The calls that reach results other than the last: history, snapshots and the journal. */
#include "loader/error.h"
#include "loader/query.h"
#include "loader/refresh.h"
#include "records/journal.h"
#include "records/store.h"

#include <stdlib.h>

/* Set in a saved record that was the thread's newest. */
enum { SAVED_AS_NEWEST = 1 << 30 };

uint64_t urMarkHistory(void)
{
    refresh_all();
    return store_mark();
}

ur_result_t urGetHistory(uint64_t mark, uint32_t capacity, const ur_record_t **records,
                         uint32_t *count)
{
    const ur_record_t *all[HISTORY_MOST];

    if (!count || (capacity && !records))
        return error_null(__func__, count ? "records" : "count");
    refresh_all();
    *count = store_history(mark, all);
    for (uint32_t i = 0; i < capacity && i < *count; i++)
        records[i] = all[i];
    return UR_RESULT_SUCCESS;
}

ur_result_t urCreateSnapshot(const ur_record_t *record, const ur_record_t **snapshot)
{
    KEEP_ERRNO;

    if (!snapshot)
        return error_null(__func__, "snapshot");
    *snapshot = record ? record_duplicate(record) : NULL;
    if (!record)
        return error_null(__func__, "record");
    return *snapshot ? UR_RESULT_SUCCESS : error_no_memory(__func__);
}

void urReleaseSnapshot(const ur_record_t *snapshot)
{
    free((void *)snapshot);
}

static ur_result_t restore(const char *function,
                           const ur_record_t *(*keep)(unsigned slot, const ur_record_t *record),
                           const ur_record_t *record)
{
    KEEP_ERRNO;
    ur_result_t result = record->result;
    unsigned slot = adapter_slot(record->adapter);

    if (!adapter_is_known(record->adapter) || slot == LOADER_SLOT) {
        if (record->severity == UR_SEVERITY_NONE)
            return result;
        return error_set(UR_RESULT_ERROR_INVALID_VALUE, "%s: the record is from no adapter: %s",
                         function, record->message);
    }
    /* Take in the backend's own last error now, or the next query would put it over this one. */
    refresh_slot(slot, record->platform);

    ur_record_t plain = *record;

    plain.flags &= ~(uint32_t)SAVED_AS_NEWEST;
    if (plain.severity == UR_SEVERITY_NONE)
        store_clear(slot);
    else
        keep(slot, &plain);
    return result;
}

ur_result_t urRestoreSnapshot(const ur_record_t *snapshot)
{
    return snapshot ? restore(__func__, store_add, snapshot) : error_null(__func__, "snapshot");
}

ur_result_t urSaveLastResult(ur_platform_handle_t platform, const ur_record_t **saved)
{
    KEEP_ERRNO;
    unsigned slot = query_route(platform);

    if (!saved)
        return error_null(__func__, "saved");
    *saved = NULL;
    if (slot == LOADER_SLOT)
        return error_bad_platform(__func__, platform);

    ur_record_t *copy = record_duplicate(store_last(slot));

    if (!copy)
        return error_no_memory(__func__);
    /* "Nothing recorded" is saved too, and must lead back to its adapter and a bridge's source. */
    copy->adapter = adapter_handle(slot);
    if (!copy->platform && adapters[slot].ops.refresh)
        copy->platform = platform;
    if (store_newest_slot() == slot)
        copy->flags |= SAVED_AS_NEWEST;
    *saved = copy;
    return UR_RESULT_SUCCESS;
}

ur_result_t urRestoreLastResult(const ur_record_t *saved)
{
    if (!saved)
        return error_null(__func__, "saved");

    ur_result_t result = restore(__func__, store_reinstate, saved);

    if (saved->flags & SAVED_AS_NEWEST)
        store_make_newest(adapter_slot(saved->adapter));
    urReleaseSnapshot(saved);
    return result;
}

uint64_t urMarkJournal(void)
{
    return journal_end();
}

ur_result_t urReadJournal(uint64_t *cursor, const ur_record_t **snapshot, uint64_t *dropped)
{
    KEEP_ERRNO;
    uint64_t unwanted;

    if (!cursor || !snapshot)
        return error_null(__func__, cursor ? "snapshot" : "cursor");
    return journal_read(cursor, snapshot, dropped ? dropped : &unwanted)
               ? UR_RESULT_SUCCESS
               : error_no_memory(__func__);
}

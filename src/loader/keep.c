/* The calls that reach results other than the last: history, snapshots and the journal. */
#include "loader/announce.h"
#include "loader/decline.h"
#include "loader/query.h"
#include "loader/registry.h"
#include "records/journal.h"
#include "records/store.h"

#include <stdlib.h>

/* Set in a saved record that was the thread's newest. */
enum { SAVED_AS_NEWEST = 1 << 30 };

uint64_t urMarkHistory(void)
{
    query_refresh_all();
    thread_results.marked = true;
    return thread_results.sequence;
}

ur_result_t urGetHistory(uint64_t mark, uint32_t capacity, const ur_record_t **records,
                         uint32_t *count)
{
    const ur_record_t *all[HISTORY_MOST];

    if (!count || (capacity && !records))
        return decline_null(__func__, count ? "records" : "count");
    query_refresh_all();
    *count = store_history(mark, all);
    for (uint32_t i = 0; i < capacity && i < *count; i++)
        records[i] = presentable(all[i]);
    return UR_RESULT_SUCCESS;
}

ur_result_t urCreateSnapshot(const ur_record_t *record, const ur_record_t **snapshot)
{
    KEEP_ERRNO;

    if (!snapshot)
        return decline_null(__func__, "snapshot");
    *snapshot = record ? record_duplicate(record) : NULL;
    if (!record)
        return decline_null(__func__, "record");
    return *snapshot ? UR_RESULT_SUCCESS : decline_memory(__func__);
}

void urReleaseSnapshot(const ur_record_t *snapshot)
{
    free((void *)snapshot);
}

static ur_result_t restore(const char *function, store_function *keep, const ur_record_t *record)
{
    KEEP_ERRNO;
    ur_result_t result = record->result;
    unsigned slot = adapter_slot(record->adapter);

    if (!adapter_is_known(record->adapter) || slot == LOADER_SLOT) {
        if (record->severity == UR_SEVERITY_NONE)
            return result;
        return decline(UR_RESULT_ERROR_INVALID_VALUE, "%s: the record is from no adapter: %s",
                       function, record->message);
    }
    /* Or the backend's error from before now would replace this one at the next query. */
    query_refresh(slot, record->platform);

    ur_record_t plain = *record;

    plain.flags &= ~(uint32_t)SAVED_AS_NEWEST;
    if (plain.severity == UR_SEVERITY_NONE)
        store_clear(slot);
    else
        store_copy(keep, slot, &plain);
    return result;
}

ur_result_t urRestoreSnapshot(const ur_record_t *snapshot)
{
    return snapshot ? restore(__func__, store_add, snapshot) : decline_null(__func__, "snapshot");
}

ur_result_t urSaveLastResult(ur_platform_handle_t platform, const ur_record_t **saved)
{
    KEEP_ERRNO;
    unsigned slot = query_route(platform);

    if (!saved)
        return decline_null(__func__, "saved");
    *saved = NULL;
    if (slot == LOADER_SLOT)
        return decline_platform(__func__, platform);

    ur_record_t *copy = record_duplicate(presentable(store_last(slot)));

    if (!copy)
        return decline_memory(__func__);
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
        return decline_null(__func__, "saved");

    ur_result_t result = restore(__func__, store_reinstate, saved);

    if (saved->flags & SAVED_AS_NEWEST)
        thread_results.newest_slot = adapter_slot(saved->adapter);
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
        return decline_null(__func__, cursor ? "snapshot" : "cursor");
    return journal_read(cursor, snapshot, dropped ? dropped : &unwanted) ? UR_RESULT_SUCCESS
                                                                         : decline_memory(__func__);
}

#include "loader/announce.h"

#include "loader/decline.h"
#include "loader/query.h"
#include "records/store.h"

enum { MOST_OBSERVERS = 8 };

atomic_uint observer_count;
static _Atomic(ur_observer_t) observers[MOST_OBSERVERS];
static THREAD_LOCAL bool observing;

ur_result_t urObserveRecords(ur_observer_t observer)
{
    if (!observer)
        return decline_null(__func__, "observer");
    for (unsigned i = 0; i < MOST_OBSERVERS; i++) {
        ur_observer_t held = NULL;

        if (atomic_compare_exchange_strong(&observers[i], &held, observer))
            atomic_fetch_add(&observer_count, 1);
        if (!held || held == observer)
            return UR_RESULT_SUCCESS;
    }
    return decline(UR_RESULT_ERROR_OUT_OF_RESOURCES, "%s: the limit is %d observers", __func__,
                   MOST_OBSERVERS);
}

void announce_name_native(ur_record_t *record)
{
    const ur_adapter_ops_t *ops = &adapters[adapter_slot(record->adapter)].ops;
    /* With several sets of codes, the number alone does not say which is meant. */
    bool plain = record->native && ops->code_set_count == 1;
    const ur_code_t *code = plain ? code_find(ops->code_sets, record->native) : NULL;

    record->native_name = code ? code->name : "";
}

static void tell_observers(const ur_record_t *record)
{
    ur_observer_t observer;

    if (observing)
        return;
    observing = true;
    for (unsigned i = 0; i < MOST_OBSERVERS && (observer = atomic_load(&observers[i])); i++)
        observer(record);
    observing = false;
}

static void tell_logger(unsigned slot, ur_logger_level_t level, const ur_record_t *record)
{
    struct text line;

    if (!*record->file && record->message_length) {
        logger_write(slot, level, record->message, record->message_length);
        return;
    }
    text_start(&line, 2 * MESSAGE_LIMIT);
    record_describe(record, &line);
    text_note_loss(&line);
    logger_write(slot, level, line.data, line.length);
    text_free(&line);
}

void announce_at(unsigned slot, ur_logger_level_t level)
{
    bool observed = slot != LOADER_SLOT && LOAD_RELAXED(observer_count);

    if (!observed && !logger_wants(slot, level))
        return;

    KEEP_ERRNO;
    /* Listeners get a copy, because they may record, wrap or clear while they hold it. */
    ur_record_t copy = *presentable(store_last(slot));
    uint64_t revision = store_revision();
    struct refresh_state outer = refresh_state;
    struct text strings;

    text_start(&strings, MESSAGE_LIMIT);
    text_append(&strings, copy.message, copy.message_length);
    record_gather(&copy, &strings);
    /* Their queries are not the refresh's own, and must be routed like any other. */
    refresh_state.slots = 0;
    if (observed)
        tell_observers(&copy);
    if (logger_wants(slot, level))
        tell_logger(slot, level, &copy);
    if (store_revision() != revision) {
        query_refresh(slot, outer.platform ? outer.platform : copy.platform);
        store_copy(store_reinstate, slot, &copy);
        if (slot != LOADER_SLOT)
            thread_results.newest_slot = slot;
    }
    refresh_state = outer;
    text_free(&strings);
}

/* The calls with which a program records, wraps and clears results of its own. */
#include "loader/announce.h"
#include "loader/decline.h"
#include "loader/platforms.h"
#include "loader/query.h"
#include "loader/registry.h"
#include "records/store.h"

static inline void describe(ur_record_t *record, unsigned slot, ur_platform_handle_t platform,
                            ur_result_t result, int64_t native)
{
    record->result = result;
    record->severity = result ? UR_SEVERITY_ERROR : UR_SEVERITY_WARNING;
    record->native = native;
    record->native_name = NULL;
    record->call = record->file = "";
    record->line = record->flags = 0;
    record->adapter = adapter_handle(slot);
    record->platform = platform;
}

/* The message goes into the loader's error, so that it is not lost. */
static ur_result_t decline_message(const char *function, ur_platform_handle_t platform,
                                   struct text *message)
{
    bool was_quiet = decline_quietly;

    decline_quietly = true;
    ur_result_t result = decline_platform(function, platform);

    decline_quietly = was_quiet;
    decline(result, "%s; the message was: %s", urGetLoaderError(), message->data);
    store_discard(message);
    return result;
}

/* The message is made before the platform is routed: a refresh may replace what it quotes. */
static ur_result_t set_composed(const char *function, ur_platform_handle_t platform,
                                ur_result_t result, int64_t native, struct text *message)
{
    unsigned slot = query_route(platform);
    ur_record_t record;

    if (slot == LOADER_SLOT)
        return decline_message(function, platform, message);
    if (result == UR_RESULT_SUCCESS && !message->length) {
        store_discard(message);
        return result;
    }
    describe(&record, slot, platform, result, native);
    record.thread_id = 0;
    store_add(slot, &record, message);
    announce(slot, result);
    return result;
}

OUT_OF_LINE static ur_result_t set_any_text(ur_platform_handle_t platform, ur_result_t result,
                                            int64_t native, const char *text, size_t length)
{
    KEEP_ERRNO;
    struct text message;

    store_compose(&message);
    if (text)
        text_append(&message, text, length);
    return set_composed("recording a result", platform, result, native, &message);
}

ur_result_t urSetLastMessage(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                             const char *text, size_t length)
{
    struct store *store = thread_results.store;
    unsigned slot;

    if (UNLIKELY(!platform_find_quickly(platform, &slot) || !store || !text ||
                 length - 1 >= RECORD_ROOM - 1))
        return set_any_text(platform, result, native, text, length);

    struct entry *entry = store->free;

    describe(&entry->record, slot, platform, result, native);
    entry->record.thread_id = store->thread_id;
    entry->record.message = entry->room;
    entry->record.message_length = length;
    entry->room[length] = '\0';
    memcpy(entry->room, text, length);
    store_commit(store, slot);
    announce(slot, result);
    return result;
}

URLAST_PRINTF(4, 0)
OUT_OF_LINE static ur_result_t set_formatted(ur_platform_handle_t platform, ur_result_t result,
                                             int64_t native, const char *format, va_list args)
{
    KEEP_ERRNO;
    struct text message;

    store_compose(&message);
    text_append_vformat(&message, format, args);
    if (message.length >= RECORD_ROOM)
        return set_composed("recording a result", platform, result, native, &message);
    result = urSetLastMessage(platform, result, native, message.data, message.length);
    store_discard(&message);
    return result;
}

ur_result_t urSetLastResult(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                            const char *format, ...)
{
    const char *conversion = format ? strchrnul(format, '%') : NULL;
    va_list args;

    if (!conversion || !*conversion)
        return urSetLastMessage(platform, result, native, format, (size_t)(conversion - format));
    va_start(args, format);
    result = set_formatted(platform, result, native, format, args);
    va_end(args);
    return result;
}

ur_result_t urWrapLastResult(ur_platform_handle_t platform, const char *format, ...)
{
    KEEP_ERRNO;
    struct text message;
    va_list args;

    if (!format)
        return decline_null(__func__, "format");
    store_compose(&message);
    va_start(args, format);
    text_append_vformat(&message, format, args);
    va_end(args);

    unsigned slot = query_route(platform);

    if (slot == LOADER_SLOT)
        return decline_message(__func__, platform, &message);

    const ur_record_t *cause = store_last(slot);
    ur_result_t result = cause->result;

    if (cause->severity == UR_SEVERITY_NONE || !message.length) {
        store_discard(&message);
        return result;
    }
    if (cause->message_length)
        text_append_string(&message, ": ");
    text_append(&message, cause->message, cause->message_length);
    store_amend(slot, cause, &message);
    return result;
}

ur_result_t urClearLastResult(ur_platform_handle_t platform)
{
    unsigned slot = query_route(platform);

    if (slot == LOADER_SLOT)
        return decline_platform(__func__, platform);
    store_clear(slot);
    return UR_RESULT_SUCCESS;
}

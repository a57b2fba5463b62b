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
    /* Built where it will stay, if there is a store: copying it just after writing it is slow. */
    ur_record_t spare,
        *record = thread_results.store ? &thread_results.store->free->record : &spare;

    if (slot == LOADER_SLOT)
        return decline_message(function, platform, message);
    if (result == UR_RESULT_SUCCESS && !message->length) {
        store_discard(message);
        return result;
    }
    describe(record, slot, platform, result, native);
    record->thread_id = 0;
    store_add(slot, record, message);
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

/* A short message for a plain platform goes straight into the store's next entry. */
static inline bool can_set_directly(ur_platform_handle_t platform, unsigned *slot)
{
    return platform_find_quickly(platform, slot) && thread_results.store;
}

static inline bool is_short(size_t length)
{
    return length > 0 && length < RECORD_ROOM;
}

OUT_OF_LINE static ur_result_t finish_slowly(struct entry *entry, unsigned slot, const char *text)
{
    ur_result_t result = entry->record.result;

    if (text)
        memcpy(entry->room, text, entry->record.message_length);
    store_tidy(thread_results.store);
    announce(slot, result);
    return result;
}

/* `text` is NULL if the message is in the entry already. The copy comes last, so that nothing but
 * the result has to outlive a call. */
static ALWAYS_INLINE ur_result_t set_directly(unsigned slot, ur_platform_handle_t platform,
                                              ur_result_t result, int64_t native, const char *text,
                                              size_t length)
{
    struct store *store = thread_results.store;
    struct entry *entry = store->free;

    describe(&entry->record, slot, platform, result, native);
    entry->record.thread_id = store->thread_id;
    entry->record.message = entry->room;
    entry->record.message_length = length;
    entry->room[length] = '\0';
    if (UNLIKELY(store_commit(store, slot)) || announce_has_listeners(slot))
        return finish_slowly(entry, slot, text);
    if (text)
        memcpy(entry->room, text, length);
    return result;
}

static ALWAYS_INLINE ur_result_t set_text(ur_platform_handle_t platform, ur_result_t result,
                                          int64_t native, const char *text, size_t length)
{
    unsigned slot;

    if (LIKELY(can_set_directly(platform, &slot) && text && is_short(length)))
        return set_directly(slot, platform, result, native, text, length);
    return set_any_text(platform, result, native, text, length);
}

ur_result_t urSetLastMessage(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                             const char *text, size_t length)
{
    return set_text(platform, result, native, text, length);
}

URLAST_PRINTF(4, 0)
OUT_OF_LINE static ur_result_t set_any_format(ur_platform_handle_t platform, ur_result_t result,
                                              int64_t native, const char *format, va_list args)
{
    struct text message;

    store_compose(&message);
    text_append_printed(&message, format, args);
    return set_composed("recording a result", platform, result, native, &message);
}

URLAST_PRINTF(4, 0)
OUT_OF_LINE static ur_result_t set_formatted(ur_platform_handle_t platform, ur_result_t result,
                                             int64_t native, const char *format, va_list args)
{
    KEEP_ERRNO;
    unsigned slot;

    /* After a long message the next is likely long too, and would be formatted twice. */
    if (LIKELY(can_set_directly(platform, &slot) &&
               store_last(slot)->message_length < RECORD_ROOM)) {
        va_list trial;

        va_copy(trial, args);
        size_t length =
            (size_t)vsnprintf(thread_results.store->free->room, RECORD_ROOM, format, trial);
        va_end(trial);
        if (LIKELY(is_short(length)))
            return set_directly(slot, platform, result, native, NULL, length);
    }
    return set_any_format(platform, result, native, format, args);
}

ur_result_t urSetLastResult(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                            const char *format, ...)
{
    size_t length = 0;
    va_list args;

    if (!format || LIKELY(format_is_literal(format, &length)))
        return set_text(platform, result, native, format, length);
    va_start(args, format);
    if (format_is_one_string(format)) {
        const char *text = format_string_argument(va_arg(args, const char *));

        result = urSetLastMessage(platform, result, native, text, strlen(text));
    } else {
        result = set_formatted(platform, result, native, format, args);
    }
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

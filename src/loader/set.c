/* The calls with which a program records, wraps and clears results of its own. */
#include "loader/announce.h"
#include "loader/error.h"
#include "loader/platforms.h"
#include "loader/query.h"
#include "loader/refresh.h"
#include "loader/registry.h"
#include "records/store.h"

/* The message goes into the loader's error, so that it is not lost. */
static ur_result_t error_with_message(const char *function, ur_platform_handle_t platform,
                                      const struct text *message)
{
    bool was_quiet = error_set_quiet(true);
    ur_result_t result = error_bad_platform(function, platform);

    error_set_quiet(was_quiet);
    return error_set(result, "%s; the message was: %s", urGetLoaderError(), message->data);
}

static const char *name_of_native(unsigned slot, int64_t native)
{
    const ur_adapter_ops_t *ops = &adapters[slot].ops;
    /* With several sets of codes, the number alone does not say which is meant. */
    const ur_code_t *code =
        native && ops->code_set_count == 1 ? code_find(ops->code_sets, native) : NULL;

    return code ? code->name : "";
}

static inline ur_result_t record_result(unsigned slot, ur_platform_handle_t platform,
                                        ur_result_t result, int64_t native, const char *text,
                                        size_t length, uint32_t flags)
{
    ur_record_t record = {
        .result = result,
        .severity = result ? UR_SEVERITY_ERROR : UR_SEVERITY_WARNING,
        .message = text,
        .message_length = length,
        .native = native,
        .native_name = name_of_native(slot, native),
        .call = "",
        .file = "",
        .flags = flags,
        .adapter = adapter_handle(slot),
        .platform = platform,
    };

    if (result != UR_RESULT_SUCCESS || length)
        announce(slot, store_add(slot, &record));
    return result;
}

/* Routes the platform, records `message` and frees it. The message is made first because routing
 * may refresh the adapter, which replaces a record that the caller's arguments may point into. */
static ur_result_t record_composed(ur_platform_handle_t platform, ur_result_t result,
                                   int64_t native, struct text *message)
{
    uint32_t flags = text_note_loss(message) ? UR_RECORD_TRUNCATED : 0;
    unsigned slot = query_route(platform);

    if (slot == LOADER_SLOT)
        result = error_with_message("recording a result", platform, message);
    else
        record_result(slot, platform, result, native, message->data, message->length, flags);
    text_free(message);
    return result;
}

ur_result_t urSetLastMessage(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                             const char *text, size_t length)
{
    unsigned slot;

    if (text && length <= MESSAGE_LIMIT && platform_find_quickly(platform, &slot))
        return record_result(slot, platform, result, native, text, length, 0);

    KEEP_ERRNO;
    struct text message;

    text_start(&message, MESSAGE_LIMIT);
    if (text)
        text_append(&message, text, length);
    return record_composed(platform, result, native, &message);
}

ur_result_t urSetLastResult(ur_platform_handle_t platform, ur_result_t result, int64_t native,
                            const char *format, ...)
{
    size_t length = 0;

    if (!format || format_is_literal(format, &length))
        return urSetLastMessage(platform, result, native, format, length);

    KEEP_ERRNO;
    struct text message;
    va_list args;

    text_start(&message, MESSAGE_LIMIT);
    /* vsnprintf is some fifty times slower past the end of its buffer, and a long message is often
     * followed by another. */
    text_reserve(&message, store_last(store_newest_slot())->message_length);
    va_start(args, format);
    text_append_vformat(&message, format, args);
    va_end(args);
    return record_composed(platform, result, native, &message);
}

static ur_result_t wrap(unsigned slot, struct text *context)
{
    ur_record_t record = *store_last(slot);

    if (record.severity == UR_SEVERITY_NONE || !context->length)
        return record.result;
    if (record.message_length)
        text_append_string(context, ": ");
    text_append(context, record.message, record.message_length);
    record_borrow_message(&record, context);
    store_reinstate(slot, &record);
    return record.result;
}

ur_result_t urWrapLastResult(ur_platform_handle_t platform, const char *format, ...)
{
    KEEP_ERRNO;
    struct text context;
    va_list args;

    if (!format)
        return error_null(__func__, "format");
    text_start(&context, MESSAGE_LIMIT);
    va_start(args, format);
    text_append_vformat(&context, format, args);
    va_end(args);

    unsigned slot = query_route(platform);
    ur_result_t result = slot == LOADER_SLOT ? error_with_message(__func__, platform, &context)
                                             : wrap(slot, &context);

    text_free(&context);
    return result;
}

ur_result_t urClearLastResult(ur_platform_handle_t platform)
{
    unsigned slot = query_route(platform);

    if (slot == LOADER_SLOT)
        return error_bad_platform(__func__, platform);
    store_clear(slot);
    return UR_RESULT_SUCCESS;
}

ur_result_t urSetThreadLastResult(ur_result_t result, const char *format, ...)
{
    KEEP_ERRNO;
    ur_adapter_handle_t host;
    ur_platform_handle_t platform = NULL;
    struct text message;
    va_list args;

    text_start(&message, MESSAGE_LIMIT);
    va_start(args, format);
    if (format)
        text_append_vformat(&message, format, args);
    va_end(args);

    uint32_t flags = UR_RECORD_NO_CODE | (text_note_loss(&message) ? UR_RECORD_TRUNCATED : 0);

    /* Take in the backends' own last errors now, or the next query would put them over this one. */
    refresh_all();
    if (urFindAdapter("host", &host) == UR_RESULT_SUCCESS) {
        urGetPlatforms(host, 1, &platform, NULL);
        record_result(adapter_slot(host), platform, result, 0, message.data, message.length, flags);
    }
    text_free(&message);
    return result;
}

ur_result_t urWrapThreadLastResult(const char *format, ...)
{
    KEEP_ERRNO;
    struct text context;
    va_list args;

    if (!format)
        return error_null(__func__, "format");
    text_start(&context, MESSAGE_LIMIT);
    va_start(args, format);
    text_append_vformat(&context, format, args);
    va_end(args);
    refresh_all();

    unsigned slot = store_newest_slot();
    ur_result_t result = slot == LOADER_SLOT ? UR_RESULT_SUCCESS : wrap(slot, &context);

    text_free(&context);
    return result;
}

void urClearThreadLastResult(void)
{
    refresh_all();
    for (unsigned slot = LOADER_SLOT + 1; slot < atomic_load(&adapter_count); slot++)
        store_clear(slot);
}

#include "loader/error.h"

#include "loader/announce.h"
#include "loader/registry.h"
#include "records/store.h"

bool error_set_quiet(bool quiet)
{
    bool was_quiet = this_thread.errors_are_quiet;

    this_thread.errors_are_quiet = quiet;
    return was_quiet;
}

ur_result_t error_set(ur_result_t result, const char *format, ...)
{
    KEEP_ERRNO;
    ur_record_t record = record_none;
    struct text message;
    va_list args;

    registry_start();
    record.result = result;
    record.severity = UR_SEVERITY_ERROR;
    record.adapter = adapter_handle(LOADER_SLOT);
    text_start(&message, MESSAGE_LIMIT);
    va_start(args, format);
    text_append_vformat(&message, format, args);
    va_end(args);
    record_borrow_message(&record, &message);
    announce_at(LOADER_SLOT, store_reinstate(LOADER_SLOT, &record),
                this_thread.errors_are_quiet ? UR_LOGGER_LEVEL_INFO : UR_LOGGER_LEVEL_ERROR);
    text_free(&message);
    return result;
}

const char *urGetLoaderError(void)
{
    return store_last(LOADER_SLOT)->message;
}

ur_result_t error_null(const char *function, const char *parameter)
{
    return error_set(UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: %s is NULL", function, parameter);
}

ur_result_t error_bad_adapter(const char *function, ur_adapter_handle_t adapter)
{
    if (!adapter)
        return error_set(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "%s: adapter is NULL", function);
    return error_set(UR_RESULT_ERROR_INVALID_VALUE,
                     "%s: unknown adapter %p: it is not from urFindAdapter", function,
                     (void *)adapter);
}

ur_result_t error_bad_platform(const char *function, ur_platform_handle_t platform)
{
    if (!platform)
        return error_set(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "%s: platform is NULL", function);
    return error_set(UR_RESULT_ERROR_INVALID_PLATFORM,
                     "%s: unknown platform %p: " UNKNOWN_PLATFORM_ADVICE, function,
                     (void *)platform);
}

ur_result_t error_no_memory(const char *function)
{
    return error_set(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "%s: out of memory", function);
}

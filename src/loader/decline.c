#include "loader/decline.h"

#include "loader/announce.h"
#include "loader/registry.h"
#include "records/store.h"

THREAD_LOCAL bool decline_quietly;

ur_result_t decline(ur_result_t result, const char *format, ...)
{
    KEEP_ERRNO;
    ur_record_t record = record_none;
    struct text message;
    va_list args;

    registry_start();
    record.result = result;
    record.severity = UR_SEVERITY_ERROR;
    record.adapter = adapter_handle(LOADER_SLOT);
    store_compose(&message);
    va_start(args, format);
    text_append_vformat(&message, format, args);
    va_end(args);
    store_reinstate(LOADER_SLOT, &record, &message);
    announce_at(LOADER_SLOT, decline_quietly ? UR_LOGGER_LEVEL_INFO : UR_LOGGER_LEVEL_ERROR);
    return result;
}

const char *urGetLoaderError(void)
{
    return store_last(LOADER_SLOT)->message;
}

ur_result_t decline_null(const char *function, const char *parameter)
{
    return decline(UR_RESULT_ERROR_INVALID_NULL_POINTER, "%s: %s is NULL", function, parameter);
}

ur_result_t decline_adapter(const char *function, ur_adapter_handle_t adapter)
{
    if (!adapter)
        return decline(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "%s: adapter is NULL", function);
    return decline(UR_RESULT_ERROR_INVALID_VALUE,
                   "%s: unknown adapter %p: it is not from urFindAdapter", function,
                   (void *)adapter);
}

ur_result_t decline_platform(const char *function, ur_platform_handle_t platform)
{
    if (!platform)
        return decline(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "%s: platform is NULL", function);
    return decline(UR_RESULT_ERROR_INVALID_PLATFORM,
                   "%s: unknown platform %p: " UNKNOWN_PLATFORM_ADVICE, function, (void *)platform);
}

ur_result_t decline_memory(const char *function)
{
    return decline(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "%s: out of memory", function);
}

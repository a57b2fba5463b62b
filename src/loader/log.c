/* The logger's public calls, which name a logger by its adapter. */
#include "loader/error.h"
#include "loader/registry.h"
#include "logger/callback.h"
#include "logger/logger.h"
#include "logger/thread_scopes.h"

static ur_result_t check_level(const char *function, ur_logger_level_t level)
{
    if ((unsigned)level <= UR_LOGGER_LEVEL_QUIET)
        return UR_RESULT_SUCCESS;
    return error_set(UR_RESULT_ERROR_INVALID_ENUMERATION,
                     "%s: level is %d, not 0 (debug) to 4 (quiet)", function, (int)level);
}

static ur_result_t choose_loggers(const char *function, ur_adapter_handle_t adapter,
                                  ur_logger_level_t level, struct slot_range *slots)
{
    unsigned slot = adapter_slot(adapter);

    registry_start();
    *slots = adapter ? (struct slot_range){slot, slot + 1} : (struct slot_range){0, SLOT_COUNT};
    if (adapter && !adapter_is_known(adapter))
        return error_bad_adapter(function, adapter);
    return check_level(function, level);
}

ur_result_t urSetLoggerCallback(ur_adapter_handle_t adapter, ur_logger_callback_t callback,
                                void *user_data, ur_logger_level_t level)
{
    KEEP_ERRNO;
    struct slot_range slots;
    uint64_t ticket;
    ur_result_t result = choose_loggers(__func__, adapter, level, &slots);

    if (result != UR_RESULT_SUCCESS)
        return result;
    if (!callback_set(slots, callback, user_data, level, &ticket))
        return error_no_memory(__func__);
    logger_update_thresholds();
    callback_wait(slots, ticket);
    return UR_RESULT_SUCCESS;
}

ur_result_t urSetLoggerCallbackLevel(ur_adapter_handle_t adapter, ur_logger_level_t level)
{
    struct slot_range slots;
    ur_result_t result = choose_loggers(__func__, adapter, level, &slots);

    if (result == UR_RESULT_SUCCESS) {
        callback_set_level(slots, level);
        logger_update_thresholds();
    }
    return result;
}

ur_result_t urGetLoggerLevel(ur_adapter_handle_t adapter, ur_logger_level_t *level)
{
    if (!level)
        return error_null(__func__, "level");
    *level = UR_LOGGER_LEVEL_QUIET;
    if (adapter && !adapter_is_known(adapter))
        return error_bad_adapter(__func__, adapter);
    registry_start();
    *level = logger_level_here(adapter ? adapter_slot(adapter) : LOADER_SLOT);
    return UR_RESULT_SUCCESS;
}

void urLog(ur_adapter_handle_t adapter, ur_logger_level_t level, const char *format, ...)
{
    unsigned slot = adapter_slot(adapter);
    va_list args;

    /* A line for an unknown adapter is still worth having, so the loader takes it. */
    if (UNLIKELY(!adapter_is_known(adapter))) {
        registry_start();
        slot = LOADER_SLOT;
    }
    if (!logger_wants(slot, level) || (unsigned)level >= UR_LOGGER_LEVEL_QUIET || !format)
        return;
    va_start(args, format);
    logger_vprint(slot, level, format, args);
    va_end(args);
}

ur_result_t urBeginLogCapture(ur_logger_level_t level)
{
    KEEP_ERRNO;
    ur_result_t result = check_level(__func__, level);

    if (result != UR_RESULT_SUCCESS)
        return result;
    result = scope_begin(level);
    if (result == UR_RESULT_ERROR_OUT_OF_RESOURCES)
        return error_set(result, "%s: the limit is %d nested captures", __func__, SCOPE_DEEPEST);
    if (result != UR_RESULT_SUCCESS)
        return error_no_memory(__func__);
    logger_update_thresholds();
    return result;
}

ur_result_t urEndLogCapture(char **text)
{
    KEEP_ERRNO;

    if (!text)
        return error_null(__func__, "text");
    *text = NULL;
    if (!scope_is_open())
        return error_set(UR_RESULT_ERROR_INVALID_OPERATION, "%s: this thread is not capturing",
                         __func__);
    *text = scope_end();
    logger_update_thresholds();
    return *text ? UR_RESULT_SUCCESS : error_no_memory(__func__);
}

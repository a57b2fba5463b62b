#include "loader/query.h"

#include "loader/error.h"
#include "loader/platforms.h"
#include "loader/refresh.h"
#include "records/pi_numbers.h"
#include "records/store.h"

#define BAD_QUERY(code, text) \
    STATIC_RECORD(UR_RESULT_ERROR_##code, UR_SEVERITY_ERROR, "urlast: " text)

enum { NULL_PLATFORM, UNKNOWN_PLATFORM, NULL_ADAPTER, UNKNOWN_ADAPTER };
static const ur_record_t bad_queries[] = {
    [NULL_PLATFORM] = BAD_QUERY(INVALID_NULL_HANDLE, "the platform is NULL"),
    [UNKNOWN_PLATFORM] = BAD_QUERY(INVALID_PLATFORM, "unknown platform: " UNKNOWN_PLATFORM_ADVICE),
    [NULL_ADAPTER] = BAD_QUERY(INVALID_NULL_HANDLE, "the adapter is NULL"),
    [UNKNOWN_ADAPTER] = BAD_QUERY(INVALID_VALUE, "unknown adapter: it is not from urFindAdapter"),
};

unsigned query_route(ur_platform_handle_t platform)
{
    unsigned slot = platform ? platform_find(platform) : store_platformless_slot();

    refresh_slot(slot, platform);
    return slot;
}

static const ur_record_t *by_platform(ur_platform_handle_t platform)
{
    unsigned slot = query_route(platform);

    if (slot == LOADER_SLOT)
        return &bad_queries[platform ? UNKNOWN_PLATFORM : NULL_PLATFORM];
    return store_last(slot);
}

static const ur_record_t *by_adapter(ur_adapter_handle_t adapter)
{
    if (UNLIKELY(!adapter_is_known(adapter)))
        return &bad_queries[adapter ? UNKNOWN_ADAPTER : NULL_ADAPTER];
    refresh_slot(adapter_slot(adapter), NULL);
    return store_last(adapter_slot(adapter));
}

static const ur_record_t *by_thread(void)
{
    refresh_all();

    unsigned slot = store_newest_slot();

    return slot == LOADER_SLOT ? &record_none : store_last(slot);
}

static ur_result_t give_result(const ur_record_t *found, const char **message)
{
    if (UNLIKELY(!message))
        return UR_RESULT_ERROR_INVALID_NULL_POINTER;
    *message = found->message;
    return found->result;
}

static ur_result_t give_record(const ur_record_t *found, const ur_record_t **record)
{
    if (UNLIKELY(!record))
        return UR_RESULT_ERROR_INVALID_NULL_POINTER;
    *record = found;
    return (uintptr_t)found - (uintptr_t)bad_queries < sizeof bad_queries ? found->result
                                                                          : UR_RESULT_SUCCESS;
}

/* These two are not inlined: a query can then tail-call them, and needs no stack frame when the
 * platform is found at once. */
OUT_OF_LINE static ur_result_t result_by_platform(ur_platform_handle_t platform,
                                                  const char **message)
{
    return give_result(by_platform(platform), message);
}

OUT_OF_LINE static ur_result_t record_by_platform(ur_platform_handle_t platform,
                                                  const ur_record_t **record)
{
    return give_record(by_platform(platform), record);
}

ur_result_t urGetLastResult(ur_platform_handle_t platform, const char **message)
{
    unsigned slot;

    if (LIKELY(platform_find_quickly(platform, &slot)))
        return give_result(store_last(slot), message);
    return result_by_platform(platform, message);
}

ur_result_t urGetLastRecord(ur_platform_handle_t platform, const ur_record_t **record)
{
    unsigned slot;

    if (UNLIKELY(!platform_find_quickly(platform, &slot) || !record))
        return record_by_platform(platform, record);
    *record = store_last(slot);
    return UR_RESULT_SUCCESS;
}

ur_result_t urGetAdapterLastResult(ur_adapter_handle_t adapter, const char **message)
{
    return give_result(by_adapter(adapter), message);
}

ur_result_t urGetAdapterLastRecord(ur_adapter_handle_t adapter, const ur_record_t **record)
{
    return give_record(by_adapter(adapter), record);
}

ur_result_t urGetThreadLastResult(const char **message)
{
    return give_result(by_thread(), message);
}

ur_result_t urGetThreadLastRecord(const ur_record_t **record)
{
    return give_record(by_thread(), record);
}

int32_t query_pi_last_error(ur_adapter_handle_t adapter, char **message)
{
    static const ur_record_t null_pointer = BAD_QUERY(INVALID_NULL_POINTER, "");

    if (!message)
        return pi_number(&null_pointer, false);

    const ur_record_t *record = by_adapter(adapter);

    *message = (char *)record->message;
    return pi_number(record, adapters[adapter_slot(adapter)].ops.native_is_pi);
}

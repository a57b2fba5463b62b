/* Showing a record to the program: in a query, to observers and in the log. */
#ifndef LOADER_ANNOUNCE_H
#define LOADER_ANNOUNCE_H

#include "logger/logger.h"

extern HIDDEN atomic_uint observer_count;

void announce_name_native(ur_record_t *record);

/* A native code's name is looked up when it is first wanted, which is seldom. */
static inline const ur_record_t *presentable(const ur_record_t *record)
{
    if (UNLIKELY(!record->native_name))
        announce_name_native((ur_record_t *)record);
    return record;
}

static inline bool announce_has_listeners(unsigned slot)
{
    return UNLIKELY(logger_wants(slot, UR_LOGGER_LEVEL_ERROR)) ||
           UNLIKELY(LOAD_RELAXED(observer_count));
}

/* Tells observers and the logger of the slot's last record. Whatever they do, it is still the last
 * record afterwards. */
void announce_at(unsigned slot, ur_logger_level_t level);

static inline void announce(unsigned slot, ur_result_t result)
{
    if (UNLIKELY(announce_has_listeners(slot)))
        announce_at(slot, result ? UR_LOGGER_LEVEL_ERROR : UR_LOGGER_LEVEL_WARN);
}

#endif

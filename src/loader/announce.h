/* Telling observers and the logger of a new record. */
#ifndef LOADER_ANNOUNCE_H
#define LOADER_ANNOUNCE_H

#include "logger/logger.h"

#include <urlast/tool.h>

enum { MOST_OBSERVERS = 8 };

extern HIDDEN atomic_uint observer_count;

/* Returns false if there is no room for another. */
bool announce_add_observer(ur_observer_t observer);

/* `record` is the slot's last. Whatever the listeners do, it is still the last afterwards. */
void announce_at(unsigned slot, const ur_record_t *record, ur_logger_level_t level);

static inline void announce(unsigned slot, const ur_record_t *record)
{
    if (logger_wants(slot, UR_LOGGER_LEVEL_ERROR) || LOAD_RELAXED(observer_count))
        announce_at(slot, record, record->result ? UR_LOGGER_LEVEL_ERROR : UR_LOGGER_LEVEL_WARN);
}

#endif

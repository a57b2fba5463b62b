/* One logger a slot. Each sends its lines to a sink, to this thread's captures and to a callback.
 */
#ifndef LOGGER_LOGGER_H
#define LOGGER_LOGGER_H

#include "base/text.h"

#include <stdarg.h>

/* The lowest level that anything listens to, for each open logger. */
extern HIDDEN atomic_int logger_thresholds[SLOT_COUNT];

static inline bool logger_wants(unsigned slot, ur_logger_level_t level)
{
    return (int)level >= LOAD_RELAXED(logger_thresholds[slot]);
}

/* Reads the logger's variables; the loader's must be opened first. The caller prints
 * `complaints` with sink_print_complaints. */
void logger_open(unsigned slot, const char *name, struct text *complaints);
/* Keeps `*mirror` equal to the logger's threshold. */
void logger_mirror(unsigned slot, int *mirror);
/* As the threshold, but without the captures of other threads. */
ur_logger_level_t logger_level_here(unsigned slot);
/* Call after a change to the callbacks or captures. */
void logger_update_thresholds(void);

/* `message` is NUL-terminated at `length`, and `level` is below quiet. May change errno. */
void logger_write(unsigned slot, ur_logger_level_t level, const char *message, size_t length);
void logger_vprint(unsigned slot, ur_logger_level_t level, const char *format, va_list args)
    URLAST_PRINTF(3, 0);
void logger_print(unsigned slot, ur_logger_level_t level, const char *format, ...)
    URLAST_PRINTF(3, 4);

#endif

/* The value of URLAST_LOG and URLAST_LOG_<ADAPTER>. */
#ifndef LOGGER_SETTINGS_H
#define LOGGER_SETTINGS_H

#include "base/span.h"

enum log_output { OUTPUT_UNSET, OUTPUT_NONE, OUTPUT_STDERR, OUTPUT_STDOUT, OUTPUT_FILE };
enum { LEVEL_UNSET = -1 };

struct log_settings {
    int level;
    int flush_level;
    enum log_output output;
    struct span path; /* points into the value */
    /* The first part that was not understood, and what was wanted there; NULL if none. */
    struct span bad_part;
    const char *wanted;
};

/* Takes every part that it understands. */
struct log_settings settings_parse(const char *value);

#endif

/* Turns the record of a line into text. */
#ifndef DEVICE_LINE_H
#define DEVICE_LINE_H

#include "conversion.h"

#include <urlast/device/layout.h>

/* The fields of URLAST_HEAD. */
struct head {
    unsigned mark, format_length, count, kind, words;
};

static inline struct head head_unpack(uint64_t word)
{
    return (struct head){(uint16_t)(word >> 48), (uint16_t)(word >> 32), (uint8_t)(word >> 24),
                         (uint8_t)(word >> 16), (uint16_t)word};
}

struct line {
    char problem[256]; /* "" for none */
    size_t length;
    char text[URLAST_FORMAT_BYTES + URLAST_RECORD_ARGUMENTS * CONVERSION_BYTES + 1];
};

/* `record` holds as many words as its head says. Returns false if it is corrupt. A conversion that
 * cannot be done stays in the text as it was written. Either sets `problem`. */
bool line_render(struct line *line, const uint64_t *record);

#endif

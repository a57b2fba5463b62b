/* A message taken apart into its words and its numbers, for telling a repeat from something new.
 *
 * Messages with the same words have the same shape. Two of one shape are the same variant if each
 * number is equal in both or, where that number is known to keep varying, has as many digits. */
#ifndef REPORT_SHAPE_H
#define REPORT_SHAPE_H

#include <stddef.h>
#include <stdint.h>

enum {
    SHAPE_NUMBERS = 24, /* any more are taken as part of the last */
    /* A number that has had this many values is taken to keep varying. */
    SHAPE_VALUES_SHOWN = 8,
    SHAPE_VARIANTS_SHOWN = 32
};

struct shape {
    uint64_t words; /* a hash, as the values are */
    size_t count;
    struct {
        uint32_t value, digits;
    } numbers[SHAPE_NUMBERS];
};

void shape_read(struct shape *shape, const char *text, size_t length);
/* Returns a hash. `varying` has a bit for each number, from the first. */
uint64_t shape_variant(const struct shape *shape, uint32_t varying);

#endif

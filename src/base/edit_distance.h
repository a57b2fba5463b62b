/* How far apart two names are, for suggesting the one that was meant. */
#ifndef BASE_EDIT_DISTANCE_H
#define BASE_EDIT_DISTANCE_H

#include "base/span.h"

/* The number of letters to add, drop or replace, ignoring case. Only the first 127 bytes of each
 * name are compared. */
size_t edit_distance(struct span one, struct span other);

#endif

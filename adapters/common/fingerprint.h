/* Telling whether a backend's text has changed, without keeping a copy of it. */
#ifndef ADAPTERS_COMMON_FINGERPRINT_H
#define ADAPTERS_COMMON_FINGERPRINT_H

#include <stdint.h>

/* A NULL or empty text gives `seed`. */
static inline uint64_t fingerprint_of(const char *text, uint64_t seed)
{
    for (; text && *text; text++)
        seed = (seed ^ (unsigned char)*text) * UINT64_C(0x100000001b3) + 1;
    return seed;
}

#endif

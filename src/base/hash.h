/* The project's one hash, for tables and for telling a repeat from something new. It is no defence
 * against chosen input. Each function continues the hash that it is given; start with any number.
 */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

    hash = ((hash + golden_ratio) ^ number) * golden_ratio;
    return hash ^ hash >> 32;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
uint64_t hash_string(uint64_t hash, const char *string);

#endif

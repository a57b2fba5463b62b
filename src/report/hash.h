/* Hashes for telling a repeat from something new. Each continues the hash it is given. */
#ifndef REPORT_HASH_H
#define REPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_number(uint64_t hash, uint64_t number);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
uint64_t hash_string(uint64_t hash, const char *string);
/* The same for texts that differ only in their numbers, decimal or hexadecimal. */
uint64_t hash_shape(uint64_t hash, const char *text, size_t length);

#endif

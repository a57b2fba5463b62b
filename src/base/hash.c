#include "base/hash.h"

#include <stdbool.h>
#include <string.h>

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    const char *next = bytes;
    uint64_t word;

    hash = hash_number(hash, length);
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_number(hash, word);
    }
    word = 0;
    memcpy(&word, next, length);
    return hash_number(hash, word);
}

uint64_t hash_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, strlen(string));
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool continues_number(char letter)
{
    return is_digit(letter) || (letter >= 'a' && letter <= 'f') || letter == 'x' || letter == '.';
}

uint64_t hash_shape(uint64_t hash, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const char *words = text;

        while (text < end && !is_digit(*text))
            text++;
        hash = hash_bytes(hash, words, (size_t)(text - words));
        while (text < end && continues_number(*text))
            text++;
    }
    return hash;
}

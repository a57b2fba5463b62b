#include "shape.h"

#include "base/hash.h"

#include <stdbool.h>

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool continues_number(char letter)
{
    return is_digit(letter) || (letter >= 'a' && letter <= 'f') ||
           (letter >= 'A' && letter <= 'F') || letter == 'x' || letter == '.';
}

static void add_number(struct shape *shape, const char *digits, size_t length)
{
    if (shape->count < SHAPE_NUMBERS) {
        shape->numbers[shape->count].value = 0;
        shape->numbers[shape->count++].digits = (uint32_t)length;
    }

    uint32_t *value = &shape->numbers[shape->count - 1].value;

    *value = (uint32_t)hash_bytes(*value, digits, length);
}

void shape_read(struct shape *shape, const char *text, size_t length)
{
    shape->words = shape->count = 0;
    for (const char *end = text + length; text < end;) {
        const char *start = text;

        while (text < end && !is_digit(*text))
            text++;
        shape->words = hash_bytes(shape->words, start, (size_t)(text - start));
        for (start = text; text < end && continues_number(*text);)
            text++;
        if (text > start)
            add_number(shape, start, (size_t)(text - start));
    }
}

uint64_t shape_variant(const struct shape *shape, uint32_t varying)
{
    uint64_t hash = hash_number(shape->words, varying);

    for (size_t i = 0; i < shape->count; i++)
        hash = hash_number(hash,
                           varying >> i & 1 ? shape->numbers[i].digits : shape->numbers[i].value);
    return hash;
}

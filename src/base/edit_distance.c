#include "base/edit_distance.h"

enum { COMPARED = 127 };

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

size_t edit_distance(struct span one, struct span other)
{
    size_t width = least(one.length, COMPARED), height = least(other.length, COMPARED);
    uint8_t row[COMPARED + 1];

    for (size_t i = 0; i <= width; i++)
        row[i] = (uint8_t)i;
    for (size_t j = 0; j < height; j++) {
        size_t diagonal = row[0]++;

        for (size_t i = 0; i < width; i++) {
            size_t replaced = diagonal + (ascii_lower(one.start[i]) != ascii_lower(other.start[j]));

            diagonal = row[i + 1];
            row[i + 1] = (uint8_t)least(replaced, least(row[i], row[i + 1]) + 1);
        }
    }
    return row[width];
}

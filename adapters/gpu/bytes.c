#include "gpu/bytes.h"

#include "base/peek.h"

/* Pages are multiples of a piece, so an aligned piece is readable as a whole or not at all. */
enum { PIECE = 256 };

static bool holds(struct bytes bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes.size && size <= bytes.size - offset;
}

bool bytes_read(struct bytes bytes, uint64_t offset, void *copy, size_t size)
{
    if (bytes.start && holds(bytes, offset, size))
        return peek(copy, (const void *)(bytes.start + offset), size);
    memset(copy, 0, size);
    return false;
}

bool bytes_begin_with(struct bytes bytes, const char *magic)
{
    char head[32];
    size_t length = strnlen(magic, sizeof head);

    return bytes_read(bytes, 0, head, length) && memcmp(head, magic, length) == 0;
}

struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size)
{
    char last;

    if (!size || !holds(bytes, offset, size) || !bytes_read(bytes, offset + size - 1, &last, 1))
        return (struct bytes){0};
    return (struct bytes){bytes.start + offset, size};
}

bool bytes_read_string(struct bytes bytes, uint64_t offset, struct text *text)
{
    char piece[PIECE];

    for (size_t size; offset < bytes.size && !text->lost; offset += size) {
        size = PIECE - (bytes.start + offset) % PIECE;
        size = size < bytes.size - offset ? size : bytes.size - offset;
        if (!bytes_read(bytes, offset, piece, size))
            return false;

        size_t length = strnlen(piece, size);

        text_append(text, piece, length);
        if (length < size)
            return !text->lost;
    }
    return false;
}

/* Makes text from programs and drivers safe for terminals and line-based logs. */
#include "base/text.h"

typedef signed char bytes16 __attribute__((vector_size(16)));

static bool is_printable_ascii(unsigned char byte)
{
    return byte >= ' ' && byte < 0x7f;
}

static bool block_is_printable(const char *bytes)
{
    bytes16 block;
    uint64_t halves[2];

    memcpy(&block, bytes, sizeof block);
    /* The bytes are signed, so those past ASCII are below the space too. */
    block = (bytes16)((block < ' ') | (block == 0x7f));
    memcpy(halves, &block, sizeof halves);
    return !(halves[0] | halves[1]);
}

static size_t printable_prefix(const char *bytes, size_t length)
{
    const size_t block = sizeof(bytes16);
    size_t end = 0;

    while (end + block <= length && block_is_printable(bytes + end))
        end += block;
    if (length >= block && end + block > length && block_is_printable(bytes + length - block))
        return length;
    while (end < length && is_printable_ascii((unsigned char)bytes[end]))
        end++;
    return end;
}

/* C1 controls, line and paragraph separators, and the marks that reorder text. */
static bool is_control(uint32_t character)
{
    return character < 0xa0 || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* The length of the well-formed, harmless UTF-8 sequence at `bytes`, or 0. */
static size_t safe_sequence(const unsigned char *bytes, size_t available)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t character = bytes[0] & (0x7fU >> length);

    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > available)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    if (character < smallest[length] || character > 0x10ffff || (character & ~0x7ffU) == 0xd800)
        return 0;
    return is_control(character) ? 0 : length;
}

/* Appends the character at `bytes`, which is not printable ASCII, and returns its length. */
static size_t append_special(struct text *text, const char *bytes, size_t available)
{
    static const char digits[] = "0123456789abcdef";
    unsigned char byte = (unsigned char)bytes[0];
    size_t length = byte == '\t' ? 1 : safe_sequence((const unsigned char *)bytes, available);

    if (length)
        text_append(text, bytes, length);
    else if (byte == '\n')
        text_append_string(text, "\n    ");
    else if (byte != '\r' || available == 1 || bytes[1] != '\n')
        text_append(text, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 15]}, 4);
    return length ? length : 1;
}

void text_append_escaped(struct text *text, const char *bytes, size_t length)
{
    /* A compiler's log ends in a newline, which would leave a line of indentation alone. */
    while (length && bytes[length - 1] == '\n')
        length -= length > 1 && bytes[length - 2] == '\r' ? 2 : 1;
    while (length) {
        size_t taken = printable_prefix(bytes, length);

        text_append(text, bytes, taken);
        if (taken < length)
            taken += append_special(text, bytes + taken, length - taken);
        bytes += taken;
        length -= taken;
    }
}

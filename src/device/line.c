#include "line.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct argument {
    unsigned type;
    uint64_t word;
    const char *text;
};

struct reader {
    const char *format, *format_end;
    const uint64_t *words;
    const unsigned char *types;
    const char *strings;
    unsigned taken, count;
};

static bool is_string(unsigned type)
{
    return type >= URLAST_TYPE_STRING;
}

static bool is_integer(unsigned type)
{
    return type == URLAST_TYPE_INT || type == URLAST_TYPE_LONG;
}

__attribute__((format(printf, 2, 3), cold)) static void note_problem(struct line *line,
                                                                     const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!line->problem[0])
        vsnprintf(line->problem, sizeof line->problem, format, arguments);
    va_end(arguments);
}

/* After this, every length in the record is known to lie within it. */
static bool open_record(struct reader *reader, const uint64_t *record)
{
    struct head head = head_unpack(record[0]);
    size_t size = 8 + 9 * (size_t)head.count + head.format_length;

    if (head.count > URLAST_RECORD_ARGUMENTS || head.format_length > URLAST_FORMAT_BYTES ||
        size > 8 * (size_t)head.words)
        return false;
    reader->taken = 0;
    reader->count = head.count;
    reader->words = record + 1;
    reader->format = (const char *)(reader->words + head.count);
    reader->format_end = reader->format + strnlen(reader->format, head.format_length);
    reader->types = (const unsigned char *)reader->format + head.format_length;
    reader->strings = (const char *)reader->types + head.count;

    for (unsigned i = 0; i < head.count; i++) {
        unsigned type = reader->types[i];

        if (type < URLAST_TYPE_INT || type > URLAST_TYPE_CUT_STRING ||
            (is_string(type) && reader->words[i] > URLAST_STRING_BYTES))
            return false;
        size += is_string(type) ? reader->words[i] : 0;
    }
    return (size + 7) / 8 == head.words;
}

/* Past the last argument, the type is 0. */
static struct argument take_argument(struct reader *reader)
{
    if (reader->taken == reader->count)
        return (struct argument){0};

    struct argument argument = {reader->types[reader->taken], reader->words[reader->taken],
                                reader->strings};

    reader->taken++;
    reader->strings += is_string(argument.type) ? argument.word : 0;
    return argument;
}

static char peek(const struct reader *reader)
{
    return *(reader->format < reader->format_end ? reader->format : "");
}

static bool accept(struct reader *reader, char wanted)
{
    /* As a branch, so that the next read need not wait for the comparison. */
    if (__builtin_expect(peek(reader) != wanted, 1))
        return false;
    reader->format++;
    return true;
}

/* Reads a width or precision. Anything unusable comes back as too wide. */
static int read_amount(struct reader *reader)
{
    const int too_wide = CONVERSION_WIDEST + 1;
    int amount = 0;

    if (accept(reader, '*')) {
        struct argument argument = take_argument(reader);
        int64_t value = (int64_t)argument.word;

        if (!is_integer(argument.type) || value > too_wide)
            return too_wide;
        return value < -too_wide ? -too_wide : (int)value;
    }
    for (; peek(reader) >= '0' && peek(reader) <= '9'; reader->format++)
        amount = amount < too_wide ? amount * 10 + (*reader->format - '0') : too_wide;
    return amount;
}

static void read_modifiers(struct reader *reader, struct conversion *conversion)
{
    static const char flags[] = CONVERSION_FLAGS;

    for (const char *flag; peek(reader) && (flag = strchr(flags, peek(reader))); reader->format++)
        conversion->flags |= 1U << (flag - flags);
    conversion->width = read_amount(reader);
    if (conversion->width < 0) {
        conversion->flags |= FLAG_LEFT;
        conversion->width = -conversion->width;
    }
    if (accept(reader, '.'))
        conversion->precision = read_amount(reader);
}

static struct conversion read_conversion(struct reader *reader)
{
    struct conversion conversion = {.precision = -1};

    if (peek(reader) < 'A')
        read_modifiers(reader, &conversion);
    switch (peek(reader)) {
    case 'h':
        reader->format++;
        conversion.bits = accept(reader, 'h') ? 8 : 16;
        break;
    case 'l':
    case 'j':
    case 't':
    case 'z':
        if (*reader->format++ == 'l')
            accept(reader, 'l');
        conversion.bits = 64;
        break;
    }
    conversion.letter = peek(reader);
    if (conversion.letter)
        reader->format++;
    return conversion;
}

static double real_of(struct argument argument)
{
    union {
        uint32_t word;
        float value;
    } narrow = {(uint32_t)argument.word};
    union {
        uint64_t word;
        double value;
    } wide = {argument.word};

    return argument.type == URLAST_TYPE_FLOAT ? narrow.value : wide.value;
}

static char *put_character(char *out, struct conversion conversion, char character)
{
    conversion.precision = -1;
    /* A real NUL would hide the rest of the line. */
    return character ? conversion_text(out, &conversion, &character, 1, false)
                     : conversion_text(out, &conversion, "\\x00", 4, false);
}

/* Returns the end of what it wrote, or NULL with the reason in `*problem`. */
static char *convert(char *out, struct conversion conversion, struct argument argument,
                     const char **problem)
{
    bool is_whole = is_integer(argument.type) || argument.type == URLAST_TYPE_POINTER;

    *problem = "has a width or precision that is no integer, or is over 1024";
    if (conversion.width > CONVERSION_WIDEST || conversion.precision > CONVERSION_WIDEST)
        return NULL;

    switch (conversion.letter) {
    case 'd':
    case 'i':
    case 'u':
    case 'x':
    case 'X':
    case 'o':
        /* %d is often given a size_t, and the whole value is what its author wants. */
        if (!conversion.bits)
            conversion.bits = argument.type == URLAST_TYPE_INT ? 32 : 64;
        *problem = "needs an integer";
        return is_whole ? conversion_integer(out, &conversion, argument.word) : NULL;
    case 'c':
        *problem = "needs an integer";
        return is_whole ? put_character(out, conversion, (char)argument.word) : NULL;
    case 'p':
        *problem = "needs a pointer";
        return is_whole ? conversion_pointer(out, &conversion, argument.word) : NULL;
    case 'f':
    case 'F':
    case 'e':
    case 'E':
    case 'g':
    case 'G':
    case 'a':
    case 'A':
        *problem = "needs a float or a double";
        if (argument.type != URLAST_TYPE_FLOAT && argument.type != URLAST_TYPE_DOUBLE)
            return NULL;
        return conversion_real(out, &conversion, real_of(argument));
    case 's':
        *problem = "needs a literal string";
        if (argument.type == URLAST_TYPE_POINTER && !argument.word)
            return conversion_text(out, &conversion, "(null)", 6, false);
        if (!is_string(argument.type))
            return NULL;
        return conversion_text(out, &conversion, argument.text,
                               strnlen(argument.text, argument.word),
                               argument.type == URLAST_TYPE_CUT_STRING);
    default:
        *problem = "is not a conversion that a device log supports";
        return NULL;
    }
}

/* Copies plain text, and steps over the % that ends it. Returns false at the end of the format. */
static bool copy_to_percent(struct reader *reader, char **out)
{
    size_t left = (size_t)(reader->format_end - reader->format);
    const char *percent = memchr(reader->format, '%', left);

    *out = mempcpy(*out, reader->format, percent ? (size_t)(percent - reader->format) : left);
    reader->format = percent ? percent + 1 : reader->format_end;
    return percent;
}

static int at_most(ptrdiff_t length, int limit)
{
    return length < limit ? (int)length : limit;
}

bool line_render(struct line *line, const uint64_t *record)
{
    struct reader reader;
    char *out = line->text;

    line->problem[0] = '\0';
    if (!open_record(&reader, record)) {
        note_problem(line, "a line is corrupt: its types and lengths do not add up to its size");
        return false;
    }

    const char *format = reader.format;

    while (copy_to_percent(&reader, &out)) {
        const char *start = reader.format - 1, *problem;

        if (accept(&reader, '%')) {
            *out++ = '%';
            continue;
        }

        struct conversion conversion = read_conversion(&reader);
        char *end = convert(out, conversion, take_argument(&reader), &problem);

        if (!end) {
            note_problem(line, "%.*s %s, in \"%.*s\"", at_most(reader.format - start, 24), start,
                         problem, at_most(reader.format_end - format, 120), format);
            end = mempcpy(out, start, (size_t)(reader.format - start));
        }
        out = end;
    }
    out -= out > line->text && out[-1] == '\n';
    *out = '\0';
    line->length = (size_t)(out - line->text);
    return true;
}

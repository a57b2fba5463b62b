/* A string under construction. It starts on the stack, moves to the heap when it must, and past
 * its limit or out of memory keeps its start and counts what it lost. Always NUL-terminated. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/base.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct text {
    char *data;
    size_t length;
    size_t capacity;
    size_t limit;
    size_t lost;
    bool on_heap;
    char small[512];
};

static inline void text_start_in(struct text *text, char *buffer, size_t capacity, size_t limit)
{
    text->data = buffer;
    text->length = 0;
    text->capacity = capacity;
    text->limit = limit;
    text->lost = 0;
    text->on_heap = false;
    buffer[0] = '\0';
}

static inline void text_start(struct text *text, size_t limit)
{
    text_start_in(text, text->small, sizeof text->small, limit);
}

static inline void text_clear(struct text *text)
{
    text->length = text->lost = 0;
    text->data[0] = '\0';
}

/* Makes room for `more` bytes ahead of time, if the limit and the heap allow. */
void text_reserve(struct text *text, size_t more);
void text_append_growing(struct text *text, const char *bytes, size_t length);

static inline void text_append(struct text *text, const char *bytes, size_t length)
{
    if (UNLIKELY(length >= text->capacity - text->length)) {
        text_append_growing(text, bytes, length);
        return;
    }
    char *end = text->data + text->length;

    text->length += length;
    end[length] = '\0';
    memcpy(end, bytes, length);
}

static inline void text_append_string(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

/* Two kinds of format need no printf: one with no conversion, and "%s". */
static inline bool format_is_literal(const char *format, size_t *length)
{
    const char *conversion = strchrnul(format, '%');

    *length = (size_t)(conversion - format);
    return !*conversion;
}

static inline bool format_is_one_string(const char *format)
{
    return format[0] == '%' && format[1] == 's' && !format[2];
}

static inline const char *format_string_argument(const char *string)
{
    return string ? string : "(null)";
}

/* Always goes through printf; the next two do only if they must. */
void text_append_printed(struct text *text, const char *format, va_list args) URLAST_PRINTF(2, 0);
void text_append_format(struct text *text, const char *format, ...) URLAST_PRINTF(2, 3);
void text_append_vformat(struct text *text, const char *format, va_list args) URLAST_PRINTF(2, 0);
/* As urEscapeText. */
void text_append_escaped(struct text *text, const char *bytes, size_t length);

void text_cut_with_note(struct text *text);

/* If anything was lost, ends the text with a note that says so, and returns true. */
static inline bool text_note_loss(struct text *text)
{
    if (LIKELY(!text->lost))
        return false;
    text_cut_with_note(text);
    return true;
}

static inline void text_free(struct text *text)
{
    if (text->on_heap)
        free(text->data);
}

/* `data` holds `length` bytes and has room for one more. Replaces their end with `note`, on a UTF-8
 * boundary, and returns the new length. */
size_t text_cut(char *data, size_t length, const char *note);
extern HIDDEN const char text_out_of_memory_note[];

#endif

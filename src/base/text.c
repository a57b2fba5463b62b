#include "base/text.h"

const char text_out_of_memory_note[] = " [cut: out of memory]";

/* Makes room for as much of `more` as the limit and the heap allow, and returns how much fits. */
static size_t make_room(struct text *text, size_t more)
{
    if (text->lost)
        return 0;

    size_t wanted = more < text->limit - text->length ? text->length + more : text->limit;

    if (wanted >= text->capacity) {
        KEEP_ERRNO;
        /* The slack keeps a run of small appends from reallocating each time. */
        size_t slack = text->length / 2 + 256;
        size_t capacity = (slack < text->limit - wanted ? wanted + slack : text->limit) + 1;
        char *data = realloc(text->on_heap ? text->data : NULL, capacity);

        if (!data)
            return text->capacity - 1 - text->length;
        if (!text->on_heap)
            memcpy(data, text->data, text->length + 1);
        text->data = data;
        text->capacity = capacity;
        text->on_heap = true;
    }
    return wanted - text->length;
}

void text_reserve(struct text *text, size_t more)
{
    make_room(text, more);
}

static void advance(struct text *text, size_t kept, size_t offered)
{
    text->length += kept;
    text->lost += offered - kept;
    text->data[text->length] = '\0';
}

void text_append_growing(struct text *text, const char *bytes, size_t length)
{
    size_t kept = make_room(text, length);

    memcpy(text->data + text->length, bytes, kept);
    advance(text, kept, length);
}

void text_append_printed(struct text *text, const char *format, va_list args)
{
    size_t room = text->capacity - 1 - text->length;
    va_list again;

    va_copy(again, args);
    int printed = vsnprintf(text->data + text->length, room + 1, format, args);

    if (UNLIKELY(printed < 0)) {
        advance(text, 0, 0);
        text_append_string(text, "[cannot format \"");
        text_append_string(text, format);
        text_append_string(text, "\"]");
    } else if (LIKELY((size_t)printed <= room)) {
        text->length += (size_t)printed;
    } else {
        size_t kept = make_room(text, (size_t)printed);

        if (kept > room)
            vsnprintf(text->data + text->length, kept + 1, format, again);
        advance(text, kept, (size_t)printed);
    }
    va_end(again);
}

void text_append_vformat(struct text *text, const char *format, va_list args)
{
    size_t length;

    if (format_is_one_string(format))
        text_append_string(text, format_string_argument(va_arg(args, const char *)));
    else if (format_is_literal(format, &length))
        text_append(text, format, length);
    else
        text_append_printed(text, format, args);
}

void text_append_format(struct text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    text_append_vformat(text, format, args);
    va_end(args);
}

size_t text_cut(char *data, size_t length, const char *note)
{
    size_t note_length = strlen(note);
    size_t end = length - note_length;

    for (int steps = 0; steps < 3 && end > 0 && (data[end] & 0xc0) == 0x80; steps++)
        end--;
    memcpy(data + end, note, note_length + 1);
    return end + note_length;
}

void text_cut_with_note(struct text *text)
{
    char note[80];

    snprintf(note, sizeof note, " [cut: %zu bytes is over the limit of %zu MiB]",
             text->length + text->lost, text->limit / MEBIBYTE);
    text->length = text_cut(text->data, text->length,
                            text->length == text->limit ? note : text_out_of_memory_note);
    text->lost = 0;
}

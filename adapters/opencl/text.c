#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_open(struct text *text)
{
    text->data = text->first;
    text->capacity = sizeof text->first;
    text_clear(text);
}

void text_close(struct text *text)
{
    if (text->data != text->first)
        free(text->data);
}

void text_clear(struct text *text)
{
    text->length = 0;
    text->data[0] = '\0';
}

static bool grow(struct text *text, size_t capacity)
{
    char *data = malloc(capacity);

    if (!data)
        return false;
    memcpy(data, text->data, text->length);
    text_close(text);
    text->data = data;
    text->capacity = capacity;
    return true;
}

void text_add_list(struct text *text, const char *format, va_list arguments)
{
    size_t room = text->capacity - text->length;
    va_list again;

    va_copy(again, arguments);

    int written = vsnprintf(text->data + text->length, room, format, arguments);
    size_t added = written < 0 ? 0 : (size_t)written;

    if (added >= room && grow(text, 2 * text->length + added + sizeof text->first))
        vsnprintf(text->data + text->length, added + 1, format, again);
    else if (added >= room)
        added = room - 1;
    va_end(again);
    text->length += added;
    text->data[text->length] = '\0';
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

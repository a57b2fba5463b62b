/* The public face of base/escape.c. */
#include "base/text.h"

size_t urEscapeText(char *out, size_t capacity, const char *text, size_t length)
{
    struct text escaped;

    if (out && capacity)
        text_start_in(&escaped, out, capacity, capacity - 1);
    else
        text_start_in(&escaped, escaped.small, 1, 0);
    text_append_escaped(&escaped, text, text ? length : 0);
    return escaped.length + escaped.lost;
}

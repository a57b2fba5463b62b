#include "base/span.h"

#include <string.h>

struct span span_of(const char *string)
{
    return string ? (struct span){string, strlen(string)} : (struct span){"", 0};
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct span span_trim(struct span span)
{
    while (span.length && is_space(span.start[0]))
        span.start++, span.length--;
    while (span.length && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

struct span span_split(struct span *rest, char separator)
{
    const char *found = memchr(rest->start, separator, rest->length);
    struct span piece = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    size_t taken = piece.length + (found != NULL);

    rest->start += taken;
    rest->length -= taken;
    return span_trim(piece);
}

bool span_is(struct span span, const char *word)
{
    size_t i = 0;

    while (i < span.length && word[i] && ascii_lower(span.start[i]) == word[i])
        i++;
    return i == span.length && !word[i];
}

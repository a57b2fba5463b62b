/* Taking apart what people type. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include "base/base.h"

/* A piece of a longer string. */
struct span {
    const char *start;
    size_t length;
};

struct span span_of(const char *string);
struct span span_trim(struct span span);
/* Returns the trimmed piece of `rest` before `separator`, and leaves `rest` just after it. */
struct span span_split(struct span *rest, char separator);
/* Ignores case. */
bool span_is(struct span span, const char *word);
#define SPAN_ARGS(span) (int)(span).length, (span).start

/* The locale is the program's, and in a Turkish one tolower does not take 'I' to 'i'. */
static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool ascii_in_identifier(char c)
{
    return ascii_lower(c) != ascii_upper(c) || (c >= '0' && c <= '9') || c == '_';
}

#endif

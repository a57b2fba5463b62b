/* A pasted line, taken apart into names and numbers. */
#ifndef TOOL_PASTED_WORDS_H
#define TOOL_PASTED_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct word {
    char *text; /* a number has its sign */
    bool is_number;
    bool is_argument; /* it is inside brackets that directly follow a name */
};

struct words {
    char *plain; /* the line, with spaces for control characters and terminal escapes */
    struct word *all;
    size_t count;
};

/* Accepts any bytes. */
struct words words_read(const char *line, size_t length);
void words_free(struct words *words);

#endif

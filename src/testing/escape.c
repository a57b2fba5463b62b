#include "escape.h"

#include <stdlib.h>
#include <string.h>
#include <urlast/urlast.h>

void escape_print(FILE *out, const char *text, size_t length)
{
    char brief[1024];
    size_t needed = urEscapeText(brief, sizeof brief, text, length) + 1;
    char *whole = needed > sizeof brief ? malloc(needed) : NULL;

    if (whole)
        urEscapeText(whole, needed, text, length);
    fputs(whole ? whole : brief, out);
    free(whole);
}

void escape_puts(FILE *out, const char *text)
{
    escape_print(out, text, strlen(text));
}

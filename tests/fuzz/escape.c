/* Escaped text is UTF-8 with no control character, by the C library's judgement, and none of its
 * lines but the first starts at the margin. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/urlast.h>
#include <wchar.h>
#include <wctype.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t length = urEscapeText(NULL, 0, (const char *)data, size);
    char *text = malloc(length + 1);
    wchar_t character;

    if (!text || !setlocale(LC_CTYPE, "C.UTF-8") ||
        urEscapeText(text, length + 1, (const char *)data, size) != length ||
        strlen(text) != length)
        abort();
    for (const char *next = text; *next;) {
        int taken = mbtowc(&character, next, 4);

        if (taken < 1 ||
            (iswcntrl((wint_t)character) && *next != '\t' && strncmp(next, "\n    ", 5) != 0))
            abort();
        next += taken;
    }
    free(text);
    return 0;
}

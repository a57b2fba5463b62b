/* A growing string that allocates only when it is long. Out of memory, it keeps what fits. */
#ifndef ADAPTERS_OPENCL_TEXT_H
#define ADAPTERS_OPENCL_TEXT_H

#include <stdarg.h>
#include <urlast/types.h>

struct text {
    char *data; /* always terminated */
    size_t length, capacity;
    char first[768];
};

void text_open(struct text *text);
void text_close(struct text *text);
void text_clear(struct text *text);
void text_add(struct text *text, const char *format, ...) URLAST_PRINTF(2, 3);
void text_add_list(struct text *text, const char *format, va_list arguments) URLAST_PRINTF(2, 0);

#endif

/* One printf conversion. Each function writes at most CONVERSION_BYTES and returns the end. */
#ifndef DEVICE_CONVERSION_H
#define DEVICE_CONVERSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CONVERSION_WIDEST = 1024,                  /* the largest width or precision */
    CONVERSION_BYTES = CONVERSION_WIDEST + 320 /* a double has up to 309 digits before its point */
};

/* A flag's bit is its place in this string. */
#define CONVERSION_FLAGS "-0+ #"
enum { FLAG_LEFT = 1, FLAG_ZERO = 2 };

struct conversion {
    unsigned flags;
    int width;
    int precision; /* negative for none */
    unsigned bits; /* what the size modifier asks for; 0 for none */
    char letter;
};

char *conversion_integer(char *out, const struct conversion *conversion, uint64_t value);
char *conversion_pointer(char *out, const struct conversion *conversion, uint64_t value);
char *conversion_real(char *out, const struct conversion *conversion, double value);
/* `length` is at most CONVERSION_WIDEST. Text that was `cut` gets "..." after it. */
char *conversion_text(char *out, const struct conversion *conversion, const char *text,
                      size_t length, bool cut);

char *conversion_decimal(char *out, uint64_t value);
char *conversion_hex(char *out, uint64_t value);

#endif

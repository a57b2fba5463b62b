#ifndef TESTING_ESCAPE_H
#define TESTING_ESCAPE_H

#include <stdio.h>

/* Prints text from a driver, a program or a user as urEscapeText gives it. */
void escape_print(FILE *out, const char *text, size_t length);
void escape_puts(FILE *out, const char *text);

#endif

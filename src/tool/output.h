/* The tool's own words and its exit statuses. */
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include "testing/escape.h"

#include <stdbool.h>
#include <stdnoreturn.h>

enum {
    EXIT_USAGE = 2,
    EXIT_TIMED_OUT = 124,
    EXIT_TOOL_FAILED = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_PLUS_SIGNAL = 128
};

enum colour { COLOUR_BOLD = 1, COLOUR_FAINT = 2, COLOUR_RED = 31, COLOUR_YELLOW = 33 };

/* Prints "urlast: ", the text with its control characters escaped, and a newline on stderr. */
void output_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
noreturn void output_die(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Returns `memory`, or ends the tool if it is NULL. */
void *output_need(void *memory) __attribute__((returns_nonnull));
char *output_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* As setenv(3), but ends the tool if that fails. */
void output_set_variable(const char *name, const char *value);

bool output_is_terminal(FILE *out);
/* Returns whether the descriptor is a pipe or a socket, whose reader may be waiting for its end. */
bool output_has_waiting_reader(int descriptor);
/* These do nothing unless `out` is a terminal and NO_COLOR is unset or empty. */
void output_colour(FILE *out, enum colour colour);
void output_plain(FILE *out);

#endif

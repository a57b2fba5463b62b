#include "output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void *output_need(void *memory)
{
    if (!memory) {
        fputs("urlast: out of memory\n", stderr);
        exit(EXIT_TOOL_FAILED);
    }
    return memory;
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list args)
{
    char *text;

    return output_need(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *output_format(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = format_list(format, args);
    va_end(args);
    return text;
}

__attribute__((format(printf, 1, 0))) static void note_list(const char *format, va_list args)
{
    char *text = format_list(format, args);

    fputs("urlast: ", stderr);
    escape_puts(stderr, text);
    fputc('\n', stderr);
    fflush(stderr);
    free(text);
}

void output_note(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    note_list(format, args);
    va_end(args);
}

void output_die(int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    note_list(format, args);
    va_end(args);
    exit(status);
}

void output_set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        output_need(NULL);
}

bool output_has_waiting_reader(int descriptor)
{
    struct stat status;

    return fstat(descriptor, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

bool output_is_terminal(FILE *out)
{
    const char *terminal = getenv("TERM");

    return isatty(fileno(out)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_colour(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR");

    return !(no_colour && *no_colour) && output_is_terminal(out);
}

void output_colour(FILE *out, enum colour colour)
{
    if (wants_colour(out))
        fprintf(out, "\033[%dm", colour);
}

void output_plain(FILE *out)
{
    if (wants_colour(out))
        fputs("\033[0m", out);
}

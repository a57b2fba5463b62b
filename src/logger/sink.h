/* Where lines of text go: stderr, stdout and files. A sink is never closed. */
#ifndef LOGGER_SINK_H
#define LOGGER_SINK_H

#include "base/span.h"

struct sink;

struct sink *sink_stderr(void);
struct sink *sink_stdout(void);
/* `pattern` may hold %p and %h. If the file cannot be used, says why once and writes to stderr. */
struct sink *sink_file(struct span pattern);

/* Writes whole lines in one piece. Only files buffer them. */
void sink_write(struct sink *sink, const char *lines, size_t length, bool flush);
/* Reports a fault of the logger's own on stderr, whatever the level. */
void sink_complain(const char *format, ...) URLAST_PRINTF(1, 2);

#endif

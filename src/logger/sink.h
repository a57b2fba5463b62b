/* Where lines of text go: stderr, stdout and files. A sink is never closed. A thread that waits for
 * a full pipe holds up only the threads that write to the same pipe. */
#ifndef LOGGER_SINK_H
#define LOGGER_SINK_H

#include "base/span.h"
#include "base/text.h"

struct sink;

struct sink *sink_stderr(void);
struct sink *sink_stdout(void);
/* `pattern` may hold %p and %h. If the file cannot be opened, complains, and lines go to stderr. */
struct sink *sink_file(struct span pattern, struct text *complaints);

/* Writes whole lines in one piece. Only regular files buffer them. */
void sink_write(struct sink *sink, const char *lines, size_t length, bool flush);

/* A complaint is a fault of the logger's own, which goes to stderr whatever the level. Complaints
 * are collected first and printed once no lock is held, because stderr may block. */
void sink_add_complaint(struct text *complaints, const char *format, ...) URLAST_PRINTF(2, 3);
void sink_print_complaints(const struct text *complaints);

#endif

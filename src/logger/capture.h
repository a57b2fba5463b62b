/* Scopes in which a thread collects its own lines. */
#ifndef LOGGER_CAPTURE_H
#define LOGGER_CAPTURE_H

#include "base/base.h"

enum { CAPTURE_DEEPEST = 256 };
#define CAPTURE_LIMIT (64 * MEBIBYTE)

struct capture;
extern HIDDEN THREAD_LOCAL struct capture *capture_innermost;

/* Returns out of resources past the deepest nesting, or out of host memory. */
ur_result_t capture_begin(ur_logger_level_t level);
/* Ends the innermost scope. Returns its malloc'd text, or NULL if memory ran out. */
char *capture_end(void);
void capture_add(ur_logger_level_t level, const char *line, size_t length);
/* The lowest level that any thread is capturing. */
int capture_level(void);
int capture_level_here(void);

#endif

/* Scopes in which a thread collects its own lines, for urBeginLogCapture. */
#ifndef LOGGER_THREAD_SCOPES_H
#define LOGGER_THREAD_SCOPES_H

#include "base/base.h"

enum { SCOPE_DEEPEST = 256 };
#define SCOPE_LIMIT (64 * MEBIBYTE)

bool scope_is_open(void);
/* Returns out of resources past the deepest nesting, or out of host memory. */
ur_result_t scope_begin(ur_logger_level_t level);
/* Ends the innermost scope. Returns its malloc'd text, or NULL if memory ran out. */
char *scope_end(void);
void scope_add(ur_logger_level_t level, const char *line, size_t length);
/* The lowest level that any thread is capturing. */
int scope_level(void);
int scope_level_here(void);

#endif

/* spdlog's side of the logger benchmark, as loops for the harness. */
#ifndef TESTS_BENCH_SPDLOG_RIVAL_H
#define TESTS_BENCH_SPDLOG_RIVAL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The loggers to pass as a loop's argument. */
const void *spdlog_to_callback(void (*callback)(const char *message));
const void *spdlog_to_file(const char *path);

void spdlog_level_off(size_t count, const void *logger);
void spdlog_literal(size_t count, const void *logger);
void spdlog_formatted(size_t count, const void *logger);
/* At the level that flushes. */
void spdlog_error(size_t count, const void *logger);

#ifdef __cplusplus
}
#endif

#endif

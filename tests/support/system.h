/* Files, programs and threads for tests. Every string returned lasts until the test ends. */
#ifndef TESTS_SUPPORT_SYSTEM_H
#define TESTS_SUPPORT_SYSTEM_H

#include <stddef.h>

/* Takes ownership of malloc'd memory, so that a leak checker does not report it. */
void *keep(void *memory);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
char *repeat(const char *text, size_t times);
size_t count_of(const char *text, const char *part);

/* A path below the build tree that this program is in, such as "bin/urlast". */
char *build_path(const char *relative);
/* A path in an empty folder of this test's own, which is removed when the suite ends. */
char *scratch_path(const char *name);
char *read_file(const char *path);
void write_file(const char *path, const char *text);

struct outcome {
    int status; /* the exit status, or 128 plus the signal */
    char *out;
    char *err;
};

/* Runs a shell command, from the project's root, with no input. */
struct outcome run(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
/* Runs a function in a child process, which then calls exit. */
struct outcome run_function(void (*body)(void *), void *argument);
/* Runs `body(index)` on `count` threads that start together, and waits for them. */
void run_threads(size_t count, void (*body)(size_t index));

/* For main: makes the folder that holds every test's scratch folder, and returns its path. */
const char *scratch_open(void);
void scratch_close(void);

#endif

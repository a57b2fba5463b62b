/* For a program that makes mistakes on purpose, to be run by assert_mistakes_explained. It is given
 * the name of one group of them. */
#ifndef TESTS_BACKENDS_MISTAKE_H
#define TESTS_BACKENDS_MISTAKE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes a call that must fail with exactly one report, which has each part between the '|'s. A part
 * that begins with '!' must be absent. */
#define WRONG(call, ...) \
    do { \
        int wrong_code = (int)(call); \
        printf("%d: %d %d\n", __LINE__, wrong_code, last_error()); \
        WANT(__VA_ARGS__); \
    } while (0)
#define WANT(...) \
    (fprintf(stderr, "want %d: ", __LINE__), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr))
#define RIGHT(call) require_success((int)(call), __LINE__)

struct group {
    const char *name;
    void (*run)(void);
};

static inline void require_success(int code, int line)
{
    if (code == 0)
        return;
    fprintf(stderr, "line %d failed with %d\n", line, code);
    exit(EXIT_FAILURE);
}

/* `groups` ends with a NULL name. */
static inline int run_group(const struct group *groups, const char *name)
{
    while (groups->name && (!name || strcmp(groups->name, name) != 0))
        groups++;
    if (!groups->name)
        return EXIT_FAILURE;
    groups->run();
    return EXIT_SUCCESS;
}

#endif

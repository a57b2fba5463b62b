#include "logger/capture.h"

#include "base/text.h"

#include <pthread.h>
#include <stdlib.h>

struct capture {
    struct capture *outer;
    unsigned depth;
    ur_logger_level_t level;
    struct text lines;
};

THREAD_LOCAL struct capture *capture_innermost;
static atomic_uint scopes_at[UR_LOGGER_LEVEL_QUIET + 1];
static pthread_key_t exit_key;
static bool have_exit_key;

static void end_all(void *unused)
{
    (void)unused;
    while (capture_innermost)
        free(capture_end());
}

__attribute__((constructor(START_LOGGER))) static void create_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, end_all) == 0;
}

ur_result_t capture_begin(ur_logger_level_t level)
{
    unsigned depth = capture_innermost ? capture_innermost->depth + 1 : 1;

    if (depth > CAPTURE_DEEPEST)
        return UR_RESULT_ERROR_OUT_OF_RESOURCES;

    struct capture *scope = malloc(sizeof *scope);

    if (!scope)
        return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    scope->outer = capture_innermost;
    scope->depth = depth;
    scope->level = level;
    text_start(&scope->lines, CAPTURE_LIMIT);
    capture_innermost = scope;
    atomic_fetch_add(&scopes_at[level], 1);
    if (have_exit_key)
        pthread_setspecific(exit_key, scope);
    return UR_RESULT_SUCCESS;
}

char *capture_end(void)
{
    struct capture *scope = capture_innermost;

    text_note_loss(&scope->lines);

    char *lines = scope->lines.on_heap ? scope->lines.data : strdup(scope->lines.data);

    atomic_fetch_sub(&scopes_at[scope->level], 1);
    capture_innermost = scope->outer;
    free(scope);
    return lines;
}

void capture_add(ur_logger_level_t level, const char *line, size_t length)
{
    for (struct capture *scope = capture_innermost; scope; scope = scope->outer)
        if (level >= scope->level)
            text_append(&scope->lines, line, length);
}

int capture_level(void)
{
    int level = UR_LOGGER_LEVEL_DEBUG;

    while (level < UR_LOGGER_LEVEL_QUIET && !atomic_load(&scopes_at[level]))
        level++;
    return level;
}

int capture_level_here(void)
{
    ur_logger_level_t level = UR_LOGGER_LEVEL_QUIET;

    for (struct capture *scope = capture_innermost; scope; scope = scope->outer)
        level = scope->level < level ? scope->level : level;
    return (int)level;
}

#include "logger/thread_scopes.h"

#include "base/text.h"

#include <pthread.h>
#include <stdlib.h>

struct scope {
    struct scope *outer;
    unsigned depth;
    ur_logger_level_t level;
    struct text lines;
};

static atomic_uint scopes_at[UR_LOGGER_LEVEL_QUIET + 1];
static pthread_key_t innermost_key;
static bool have_key;

static struct scope *innermost(void)
{
    return have_key ? pthread_getspecific(innermost_key) : NULL;
}

static void free_scope(struct scope *scope)
{
    atomic_fetch_sub(&scopes_at[scope->level], 1);
    text_free(&scope->lines);
    free(scope);
}

static void free_at_thread_exit(void *value)
{
    for (struct scope *scope = value, *outer; scope; scope = outer) {
        outer = scope->outer;
        free_scope(scope);
    }
}

__attribute__((constructor(START_LOGGER))) static void create_key(void)
{
    have_key = pthread_key_create(&innermost_key, free_at_thread_exit) == 0;
}

bool scope_is_open(void)
{
    return innermost() != NULL;
}

ur_result_t scope_begin(ur_logger_level_t level)
{
    struct scope *outer = innermost();
    unsigned depth = outer ? outer->depth + 1 : 1;

    if (depth > SCOPE_DEEPEST)
        return UR_RESULT_ERROR_OUT_OF_RESOURCES;

    struct scope *scope = calloc(1, sizeof *scope);

    if (!scope || !have_key || pthread_setspecific(innermost_key, scope) != 0) {
        free(scope);
        return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    scope->outer = outer;
    scope->depth = depth;
    scope->level = level;
    text_start(&scope->lines, SCOPE_LIMIT);
    atomic_fetch_add(&scopes_at[level], 1);
    return UR_RESULT_SUCCESS;
}

char *scope_end(void)
{
    struct scope *scope = innermost();

    text_note_loss(&scope->lines);

    char *lines = scope->lines.on_heap ? scope->lines.data : strdup(scope->lines.data);

    scope->lines.on_heap = false;
    pthread_setspecific(innermost_key, scope->outer);
    free_scope(scope);
    return lines;
}

void scope_add(ur_logger_level_t level, const char *line, size_t length)
{
    for (struct scope *scope = innermost(); scope; scope = scope->outer)
        if (level >= scope->level)
            text_append(&scope->lines, line, length);
}

int scope_level(void)
{
    int level = UR_LOGGER_LEVEL_DEBUG;

    while (level < UR_LOGGER_LEVEL_QUIET && !atomic_load(&scopes_at[level]))
        level++;
    return level;
}

int scope_level_here(void)
{
    ur_logger_level_t level = UR_LOGGER_LEVEL_QUIET;

    for (struct scope *scope = innermost(); scope; scope = scope->outer)
        level = scope->level < level ? scope->level : level;
    return (int)level;
}

#include "problem.h"

#include "base/base.h"

#include <pthread.h>
#include <stdlib.h>
#include <urlast/testing.h>

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t text_key;
static bool has_key;
static _Thread_local bool has_failed;

static void create_key(void)
{
    has_key = pthread_key_create(&text_key, free) == 0;
}

static void keep_text(char *text)
{
    pthread_once(&key_once, create_key);

    char *old = has_key ? pthread_getspecific(text_key) : NULL;

    free(has_key && pthread_setspecific(text_key, text) == 0 ? old : text);
    has_failed = true;
}

bool problem_catch(bool (*attempt)(const void *argument, FILE *problem), const void *argument)
{
    KEEP_ERRNO;
    char *text = NULL;
    size_t length;
    FILE *problem = open_memstream(&text, &length);
    bool succeeded = problem && attempt(argument, problem);

    if (problem)
        fclose(problem);
    if (succeeded)
        free(text);
    else
        keep_text(text);
    return succeeded;
}

const char *urGetTestingError(void)
{
    if (!has_failed)
        return "";

    const char *text = has_key ? pthread_getspecific(text_key) : NULL;

    return text ? text : "out of memory";
}

#include "explain/findings.h"

URLAST_PRINTF(4, 0)
static bool offer(struct why *why, enum rank rank, int64_t code, const char *format, va_list values)
{
    if (code != why->code && !why->call->function->no_code) {
        if (rank != RANK_PROVEN || !why->explainer->is_substitute_code ||
            !why->explainer->is_substitute_code(why, code))
            return false;
        rank = RANK_SUBSTITUTE_CODE;
    }
    if (rank <= why->rank)
        return false;
    why->rank = rank;
    why->found_code = code;
    text_clear(&why->finding);
    text_append_vformat(&why->finding, format, values);
    return true;
}

bool why_broken(struct why *why, int64_t code, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    bool taken = offer(why, RANK_PROVEN, code, format, values);
    va_end(values);
    return taken;
}

bool why_suspect(struct why *why, int64_t code, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    bool taken = offer(why, RANK_SUSPECTED, code, format, values);
    va_end(values);
    return taken;
}

bool why_doubt(struct why *why, int64_t code, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    bool taken = offer(why, RANK_DOUBTED, code, format, values);
    va_end(values);
    return taken;
}

void why_remark(struct why *why, const char *format, ...)
{
    va_list values;

    text_append_string(&why->remarks, "; ");
    va_start(values, format);
    text_append_vformat(&why->remarks, format, values);
    va_end(values);
}

void why_attach_log(struct why *why, int (*read)(const void *source, size_t *size, char *text),
                    const void *source)
{
    size_t size = 0;

    if (read(source, &size, NULL) != 0 || size == 0)
        return;

    char *log = size < SIZE_MAX ? calloc(size + 1, 1) : NULL;

    if (!log) {
        why_remark(why, "no memory for its log of %zu bytes", size);
        return;
    }
    read(source, &size, log);

    size_t length = strlen(log);

    while (length > 0 && strchr(" \r\n", log[length - 1]))
        length--;
    text_append(&why->log, log, length);
    free(log);
}

void why_check_function(struct why *why)
{
    if (why->call->function->check)
        why->call->function->check(why);
}

/* Puts a message together: "MEANING; FINDINGS; called with ARGUMENTS", then the log. */
#include "common/backend.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns NULL for a code that the set lacks. The codes must be in order of value. */
static const ur_code_t *find_code(const ur_code_set_t *set, int64_t native)
{
    size_t low = 0, high = set->count;

    /* Unlike bsearch, this finds the first of two names for a value. */
    while (low < high) {
        size_t middle = (low + high) / 2;

        if (set->codes[middle].value < native)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->count && set->codes[low].value == native ? &set->codes[low] : NULL;
}

bool report_is_failure(const ur_code_set_t *set, int64_t native)
{
    const ur_code_t *code = find_code(set, native);

    return !code || code->result != UR_RESULT_SUCCESS;
}

void report_finding(struct report *report, const char *format, ...)
{
    char *finding, *all;
    va_list args;

    va_start(args, format);
    int length = vasprintf(&finding, format, args);
    va_end(args);
    if (length < 0)
        return;
    if (asprintf(&all, "%s; %s", report->findings ? report->findings : "", finding) >= 0) {
        free(report->findings);
        report->findings = all;
    }
    free(finding);
}

void report_variable(struct report *report, const char *name)
{
    const char *value = secure_getenv(name);

    if (value)
        report_finding(report, "%s is \"%s\"", name, value);
}

void report_device_file(struct report *report, const char *path)
{
    /* Under WSL the GPU is behind a file of its own. */
    if (access("/dev/dxg", F_OK) == 0)
        return;

    /* The file can be there with no driver behind it. */
    int file = open(path, O_RDWR | O_CLOEXEC);

    if (file >= 0)
        close(file);
    else if (errno == ENOENT || errno == ENXIO || errno == ENODEV)
        report_finding(
            report,
            "no kernel driver is behind %s: none is loaded, or this container was given no GPU",
            path);
    else
        report_finding(report, "%s cannot be opened: %s", path, strerror(errno));
}

char *report_allocate_log(struct report *report, size_t size)
{
    report->log = size < SIZE_MAX ? calloc(size + 1, 1) : NULL;
    if (!report->log)
        report_finding(report, "no memory for its log of %zu bytes", size);
    return report->log;
}

void report_build_log(struct report *report, const char *get_size, const char *get_text)
{
    ur_build_log_t log = {arguments_of_kind(report->arguments, 'l'), NULL, NULL};
    size_t size = 0;

    if (report->object) {
        log = *(const ur_build_log_t *)report->object;
    } else if (log.owner) {
        /* A process may hold two versions of a compiler, and only this one knows the handle. */
        log.get_size = (void (*)(void))urlast_hook_sibling(report->call->slot, get_size);
        log.get_text = (void (*)(void))urlast_hook_sibling(report->call->slot, get_text);
    }
    if (log.owner && log.get_size && log.get_text &&
        ((int (*)(const void *, size_t *))log.get_size)(log.owner, &size) == 0 && size > 0 &&
        report_allocate_log(report, size))
        ((int (*)(const void *, char *))log.get_text)(log.owner, report->log);
}

ur_platform_handle_t report_static_platform(const char *name)
{
    static char platform;

    ur_link.loader->add_platform(ur_link.adapter, (ur_platform_handle_t)&platform, name);
    return (ur_platform_handle_t)&platform;
}

static pthread_key_t state_key;
static bool has_state_key;

__attribute__((constructor)) static void make_state_key(void)
{
    has_state_key = pthread_key_create(&state_key, free) == 0;
}

/* Not _Thread_local, for which glibc ends the process if it has no memory at the first use. */
void *report_thread_state(size_t size)
{
    void *state = has_state_key ? pthread_getspecific(state_key) : NULL;

    if (state || !has_state_key || !(state = calloc(1, size)) ||
        pthread_setspecific(state_key, state) == 0)
        return state;
    free(state);
    return NULL;
}

static size_t trimmed_length(const char *text)
{
    size_t length = text ? strlen(text) : 0;

    while (length > 0 && strchr(" \r\n", text[length - 1]))
        length--;
    return length;
}

/* Returns NULL if there is no memory. */
static char *compose(const struct report *report)
{
    const ur_code_t *code = find_code(report->failure.code_set, report->failure.native);
    const char *description = code ? code->description : "a code newer than this adapter";
    size_t log_length = trimmed_length(report->log), size;
    char *text = NULL;
    FILE *out = open_memstream(&text, &size);

    if (!out)
        return NULL;
    /* The usual causes follow the first ';', and give way to a cause that is known. */
    fwrite(description, 1, strcspn(description, report->findings || log_length ? ";" : ""), out);
    if (report->findings)
        fputs(report->findings, out);
    if (report->arguments)
        arguments_print(report->arguments, "; called with ", out);
    if (log_length) {
        fputc('\n', out);
        fwrite(report->log, 1, log_length, out);
    }

    bool whole = !ferror(out);

    if (fclose(out) == 0 && whole)
        return text;
    free(text);
    return NULL;
}

static char *explain(struct report *report)
{
    backend.explain(report);

    char *detail = compose(report);

    free(report->findings);
    free(report->log);
    return detail;
}

ur_result_t report_failure(struct report *report)
{
    if (!report_is_failure(report->failure.code_set, report->failure.native))
        return UR_RESULT_SUCCESS;

    int saved_errno = errno;
    char *detail = explain(report);
    ur_result_t result = ur_link.loader->fail(ur_link.adapter, &report->failure, detail);

    free(detail);
    errno = saved_errno;
    return result;
}

ur_result_t report_check(const ur_failure_t *failure, const void *object)
{
    return report_failure(&(struct report){.failure = *failure, .object = object});
}

ur_result_t report_decline(const char *call, int code)
{
    const ur_code_set_t *set = capture_code_set(call);
    const ur_code_t *known = find_code(set, code);
    int saved_errno = errno;
    char *detail =
        explain(&(struct report){.failure = {.code_set = set, .native = code, .call = call}});
    ur_result_t result = ur_link.loader->decline(
        known ? known->result : UR_RESULT_ERROR_ADAPTER_SPECIFIC,
        code < 0x1000000 ? "%s: %s (%d): %s" : "%s: %s (%#x): %s", call,
        known ? known->name : "unknown code", code, detail ? detail : "no memory to say more");

    free(detail);
    errno = saved_errno;
    return result;
}

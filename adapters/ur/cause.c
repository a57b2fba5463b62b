#include "ur/cause.h"

#include "ur/runtime.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READER_SLOTS = 1024 };

static _Thread_local struct progress {
    bool failed;     /* the native adapter has a failure of this thread that is not yet shown */
    uint64_t cursor; /* in the journal */
} progress[BRIDGE_SOURCES];

/* A thread that asks for its own results is the program's, and no worker to be spoken for. */
static _Atomic int64_t readers[READER_SLOTS];

void cause_note_failure(const ur_record_t *record)
{
    const struct backend *backend;

    if (runtime_started_at() == UINT64_MAX)
        return;
    for (unsigned source = 0; (backend = runtime_backend(source)); source++) {
        int32_t code;

        if (backend->native != record->adapter)
            continue;
        /* Whatever text the runtime holds now is older than this failure. */
        const char *text = runtime_last_error(backend, &code);

        bridge_is_news(source, code, text);
        progress[source].failed = true;
    }
}

static bool is_from_worker(const ur_record_t *record, const struct backend *backend)
{
    return record->adapter == backend->native && record->severity == UR_SEVERITY_ERROR &&
           readers[record->thread_id % READER_SLOTS] != record->thread_id;
}

/* The newest that this thread has not been shown, as a snapshot; or NULL. `*before_own` says that
 * this thread has failed since. */
static const ur_record_t *take_worker_failure(unsigned source, bool *before_own)
{
    static _Thread_local int64_t own_id;
    const struct backend *backend = runtime_backend(source);
    uint64_t *cursor = &progress[source].cursor;
    const ur_record_t *newest = NULL, *record;

    if (*cursor < runtime_started_at())
        *cursor = runtime_started_at();
    if (!own_id || *cursor < urMarkJournal()) {
        own_id = gettid();
        readers[own_id % READER_SLOTS] = own_id;
    }
    while (urReadJournal(cursor, &record, NULL) == UR_RESULT_SUCCESS && record) {
        if (record->adapter == backend->native && record->thread_id == own_id)
            *before_own = true;
        if (is_from_worker(record, backend)) {
            urReleaseSnapshot(newest);
            newest = record;
            *before_own = false;
        } else {
            urReleaseSnapshot(record);
        }
    }
    return newest;
}

/* Shows `record` under the runtime's platform, and under `text` if that could be made. */
static void show(unsigned source, const ur_record_t *record, char *text)
{
    ur_record_t shown = *record;

    if (text) {
        shown.message = text;
        shown.message_length = strlen(text);
    }
    bridge_show(source);
    ur_link.loader->adopt(ur_link.adapter, bridge_platform(source, record->platform), &shown);
    free(text);
}

URLAST_PRINTF(1, 2) static char *compose(const char *format, ...)
{
    va_list args;
    char *text;

    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return length < 0 ? NULL : text;
}

static void show_runtime_text(unsigned source, int32_t code, const char *text,
                              const ur_record_t *own)
{
    const ur_adapter_description_t *native = NULL;
    bool same_failure = own && own->native == code;
    char *joined = same_failure ? compose("%s: %s", text, own->message) : NULL;

    if (runtime_backend(source)->native)
        urDescribeAdapter(runtime_backend(source)->native, &native);

    static const ur_code_set_t no_codes;
    ur_failure_t failure = {
        .platform = bridge_platform(source, same_failure ? own->platform : NULL),
        .code_set = native ? native->code_sets : &no_codes,
        .native = code,
        /* The runtime sets its text only for this result, or with no code for a warning. */
        .result = code ? UR_RESULT_ERROR_ADAPTER_SPECIFIC : UR_RESULT_SUCCESS,
        .call = same_failure ? own->call : NULL,
        .verbatim = *text != '\0',
    };

    bridge_show(source);
    ur_link.loader->fail(ur_link.adapter, &failure, joined ? joined : text);
    free(joined);
}

/* Or "success, nothing recorded" would pass for the truth after a call that failed. */
static void warn_if_uncaptured(unsigned source)
{
    static _Thread_local unsigned warned;
    const char *reason = runtime_backend(source)->uncaptured;

    if (!*reason || warned >> source & 1 || !bridge_is_showing(source) ||
        ur_link.loader->last_record(ur_link.adapter)->severity != UR_SEVERITY_NONE)
        return;
    warned |= 1U << source;
    ur_link.loader->fail(ur_link.adapter, &(ur_failure_t){.verbatim = true}, reason);
}

void cause_look(unsigned source)
{
    const struct backend *backend = runtime_backend(source);
    const ur_record_t *own =
        progress[source].failed ? ur_link.loader->last_record(backend->native) : NULL;
    bool worker_is_older = false;
    const ur_record_t *worker = take_worker_failure(source, &worker_is_older);
    int32_t code;
    const char *text = runtime_last_error(backend, &code);

    progress[source].failed = false;
    if (own && own->severity == UR_SEVERITY_NONE)
        own = NULL;
    if (bridge_is_news(source, code, text))
        show_runtime_text(source, code, text, own);
    else if (own && worker && !worker_is_older)
        /* Either may be the one that the caller means, so it gets both. */
        show(source, own,
             compose("%s\nthen, on thread %lld: %s", own->message, (long long)worker->thread_id,
                     worker->message));
    else if (own)
        show(source, own, NULL);
    else if (worker)
        show(source, worker,
             compose("on thread %lld: %s", (long long)worker->thread_id, worker->message));
    else
        warn_if_uncaptured(source);
    urReleaseSnapshot(worker);
}

#include "ur/cause.h"

#include "base/base.h"
#include "base/per_thread.h"
#include "ur/codes.h"
#include "ur/runtime.h"
#include "ur/workers.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* How far one thread has got with one source. A thread has an array of these. */
struct progress {
    bool failed;     /* the native adapter has a failure of this thread that is not yet shown */
    bool has_looked; /* the thread has queried this source */
    uint64_t cursor; /* in the journal */
};

/* What the journal has gained since this thread last looked. */
struct news {
    const ur_record_t *worker; /* a snapshot of the workers' newest failure, or NULL */
    bool own_is_newer;         /* this thread has failed since then */
    bool incomplete;           /* some failures could not be read */
};

static struct per_thread progress_blocks;

static void end_thread(void *block)
{
    workers_note_thread_exit();
    free(block);
}

__attribute__((constructor)) static void start(void)
{
    per_thread_start(&progress_blocks, BRIDGE_SOURCES * sizeof(struct progress), end_thread);
}

static struct progress *progress_with(unsigned source)
{
    struct progress *all = per_thread_get(&progress_blocks);

    return all ? &all[source] : NULL;
}

void cause_note_failure(const ur_record_t *record)
{
    KEEP_ERRNO;
    const struct backend *backend;

    if (runtime_started_at() == UINT64_MAX)
        return;
    for (unsigned source = 0; (backend = runtime_backend(source)); source++) {
        struct progress *progress =
            backend->native == record->adapter ? progress_with(source) : NULL;
        int32_t code;

        /* With no memory for `progress`, a later query finds this failure in the journal. */
        if (!progress)
            continue;
        /* Whatever text the runtime holds now is older than this failure. */
        const char *text = runtime_last_error(backend, &code);

        bridge_is_news(source, code, text);
        progress->failed = true;
    }
}

static struct news read_journal(const struct backend *backend, struct progress *progress)
{
    struct news news = {0};

    if (progress->cursor < runtime_started_at())
        progress->cursor = runtime_started_at();
    if (progress->has_looked && progress->cursor >= urMarkJournal())
        return news;
    progress->has_looked = true;

    int64_t own_id = workers_exclude_this_thread();

    for (;;) {
        const ur_record_t *record = NULL;
        uint64_t dropped = 0;

        if (urReadJournal(&progress->cursor, &record, &dropped) != UR_RESULT_SUCCESS || dropped)
            news.incomplete = true;
        if (!record)
            return news;

        bool is_native = record->adapter == backend->native;

        if (is_native && record->thread_id == own_id) {
            progress->failed = news.own_is_newer = true;
        } else if (is_native && record->severity == UR_SEVERITY_ERROR &&
                   workers_include(record->thread_id, progress->cursor - 1)) {
            urReleaseSnapshot(news.worker);
            news.worker = record;
            news.own_is_newer = false;
            continue;
        }
        urReleaseSnapshot(record);
    }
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

/* Returns an empty set where the code's numbering is not known, so that it gets no name. */
static const ur_code_set_t *code_set_for(const struct backend *backend, enum numbering numbering)
{
    static const ur_code_set_t no_codes;
    const ur_adapter_description_t *native = NULL;

    if (numbering == NUMBERING_UR)
        return &ur_code_set;
    if (numbering == NUMBERING_NATIVE && backend->native)
        urDescribeAdapter(backend->native, &native);
    return native ? native->code_sets : &no_codes;
}

/* `own` is this thread's native failure that came before the text, or NULL. */
static void show_runtime_text(unsigned source, int32_t code, const char *text,
                              const ur_record_t *own)
{
    const struct backend *backend = runtime_backend(source);
    enum numbering numbering = runtime_numbering(backend, code);
    bool same_failure = own && numbering == NUMBERING_NATIVE && own->native == code;
    char *joined = NULL;

    if (same_failure)
        joined = compose("%s: %s", text, own->message);
    else if (own && numbering != NUMBERING_NATIVE)
        /* The codes cannot be compared, so the native failure may or may not be the cause. */
        joined = compose("%s\nbefore that: %s", text, own->message);

    ur_failure_t failure = {
        .platform = bridge_platform(source, same_failure ? own->platform : NULL),
        .code_set = code_set_for(backend, numbering),
        .native = code,
        /* The runtime sets its text for this result, or with no code for a warning. */
        .result = code ? UR_RESULT_ERROR_ADAPTER_SPECIFIC : UR_RESULT_SUCCESS,
        .call = same_failure ? own->call : NULL,
        .verbatim = *text != '\0',
    };

    bridge_show(source);
    ur_link.loader->fail(ur_link.adapter, &failure, joined ? joined : text);
    free(joined);
}

static bool has_record(void)
{
    return ur_link.loader->last_record(ur_link.adapter)->severity != UR_SEVERITY_NONE;
}

/* Records a warning where a query would otherwise say "success, nothing recorded" although a call
 * may have failed unseen. */
static void warn_if_empty(unsigned source, const char *reason)
{
    if (has_record())
        return;
    /* This can bring back a record that the source had before another was shown. */
    bridge_show(source);
    if (!has_record())
        ur_link.loader->fail(ur_link.adapter, &(ur_failure_t){.verbatim = true}, reason);
}

void cause_look(unsigned source)
{
    const struct backend *backend = runtime_backend(source);
    struct progress *progress = progress_with(source);

    if (!progress) {
        bridge_show_no_memory(source);
        return;
    }

    struct progress before = *progress;
    struct news news = read_journal(backend, progress);
    const ur_record_t *worker = news.worker;
    const ur_record_t *own = progress->failed ? ur_link.loader->last_record(backend->native) : NULL;
    int32_t code;
    const char *text = runtime_last_error(backend, &code);

    progress->failed = false;
    if (own && own->severity == UR_SEVERITY_NONE)
        own = NULL;
    if (bridge_is_news(source, code, text))
        show_runtime_text(source, code, text, own);
    else if (own && worker && !news.own_is_newer)
        /* Either may be the one that the caller means, so it gets both. */
        show(source, own,
             compose("%s\nthen, on thread %lld: %s", own->message, (long long)worker->thread_id,
                     worker->message));
    else if (own)
        show(source, own, NULL);
    else if (worker)
        show(source, worker,
             compose("on thread %lld: %s", (long long)worker->thread_id, worker->message));
    else if (*backend->uncaptured)
        warn_if_empty(source, backend->uncaptured);
    else if (news.incomplete)
        warn_if_empty(source, "a worker's failure may be missing: some failures left the journal "
                              "before this query, or there was no memory to read them");
    else
        bridge_log_if_cleared(source, text);
    urReleaseSnapshot(worker);
    if (bridge_ran_out_of_memory())
        *progress = before;
}

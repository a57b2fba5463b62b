#include "notes.h"

#include "opencl/explain/names.h"
#include "opencl/layer/parameters.h"

#include "base/lock.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum { NOTES = 16, NOTE_SIZE = 2048, DETAIL_KEPT = 400 };

/* Drivers also speak during calls that succeed, which nothing clears up after. */
static const double FRESH_SECONDS = 0.25;

LOCK_DEFINE(notes_lock);
static size_t note_count;
static struct note {
    pthread_t thread;
    double time;
    char text[NOTE_SIZE];
} notes[NOTES];

/* For each kind, the last call that failed to give one. */
static struct null_result {
    pthread_t thread;
    uint64_t order;
    char text[DETAIL_KEPT + 128];
} null_results[KIND_COUNT];
static uint64_t null_result_count;
_Atomic bool notes_has_null_result[KIND_COUNT];

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void copy_as_one_line(char line[NOTE_SIZE], const char *text)
{
    size_t length = 0;

    for (; *text && length < NOTE_SIZE - 1; text++) {
        if (!isspace((unsigned char)*text))
            line[length++] = *text;
        else if (length && text[1] && !isspace((unsigned char)text[1]))
            line[length++] = ' ';
    }
    line[length] = '\0';
}

static void add_note(const char *text)
{
    KEEP_ERRNO;
    char *line = malloc(NOTE_SIZE);

    if (!line)
        return;
    copy_as_one_line(line, text);
    lock_take(&notes_lock);

    struct note *note = &notes[note_count++ % NOTES];

    note->thread = pthread_self();
    note->time = now();
    memcpy(note->text, line, strlen(line) + 1);
    lock_drop(&notes_lock);
    UR_LOG(UR_LOGGER_LEVEL_INFO, "the driver says: %s", line);
    free(line);
}

void notes_take_driver_text(struct text *text, bool late)
{
    lock_take(&notes_lock);
    for (size_t i = 0; i < NOTES; i++) {
        struct note *note = &notes[(note_count + i) % NOTES];
        bool own = note->text[0] && pthread_equal(note->thread, pthread_self());

        if (own && (late || now() - note->time < FRESH_SECONDS))
            text_append_format(text, "; the driver said: %s", note->text);
        else if (late && note->text[0])
            text_append_format(text, "; on another thread the driver said: %s", note->text);
        if (own || late)
            note->text[0] = '\0';
    }
    lock_drop(&notes_lock);
}

/* user_data cannot carry the program's callback, since Oclgrind passes it in the wrong place. So
 * each distinct callback gets a listener of its own, and all four arguments go through unchanged.
 */
#define LISTENERS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_LISTENER(index) \
    static void CL_CALLBACK listener_##index(const char *text, const void *info, size_t size, \
                                             void *user_data) \
    { \
        hear(index, text, info, size, user_data); \
    }
#define LISTENER(index) listener_##index,

/* The first stays NULL, for contexts with no callback. */
static _Atomic context_callback callbacks[16];
static _Atomic bool callback_unfiltered;

static void hear(size_t index, const char *text, const void *info, size_t size, void *user_data)
{
    context_callback callback = callbacks[index];

    if (driver_probing)
        return;
    if (text)
        add_note(text);
    if (callback)
        callback(text, info, size, user_data);
}

LISTENERS(DEFINE_LISTENER)

void notes_listen(struct call *call)
{
    static const context_callback listeners[COUNT(callbacks)] = {LISTENERS(LISTENER)};
    union value *notify = call_with_role(call, ROLE_CALLBACK);
    context_callback callback = (context_callback)notify->pointer;

    /* user_data with no callback is a mistake that the driver must still see. */
    if (!callback && !notify[1].pointer)
        notify->pointer = (void *)listeners[0];
    for (size_t i = 1; callback && i < COUNT(callbacks); i++) {
        context_callback holder = NULL;

        if (atomic_compare_exchange_strong(&callbacks[i], &holder, callback) ||
            holder == callback) {
            notify->pointer = (void *)listeners[i];
            return;
        }
    }
    if (callback)
        callback_unfiltered = true;
}

bool notes_all_callbacks_filtered(void)
{
    return !callback_unfiltered;
}

static enum kind kind_withheld(const struct call *call)
{
    const union value *results = call_with_role(call, ROLE_RESULTS);
    const union value *event = call_with_role(call, ROLE_EVENT_RESULT);

    if (results)
        return results->pointer ? call->entry->parameters[results - call->values].detail
                                : KIND_NONE;
    if (event && event->pointer)
        return KIND_EVENT;
    return call->result ? KIND_NONE : call->entry->makes;
}

void notes_add_null_result(const struct call *call, const char *detail)
{
    enum kind kind = kind_withheld(call);
    struct null_result *result = &null_results[kind];

    if (!kind)
        return;

    const char *code = name_of_code(call->code);
    size_t length = strcspn(detail, "\n"), kept = length < DETAIL_KEPT ? length : DETAIL_KEPT;

    lock_take(&notes_lock);
    result->thread = pthread_self();
    result->order = ++null_result_count;
    snprintf(result->text, sizeof result->text, "%s (%s: %.*s%s)", call->entry->name,
             code && !call->entry->no_code ? code : "NULL", (int)kept, detail,
             detail[kept] ? "..." : "");
    notes_has_null_result[kind] = true;
    lock_drop(&notes_lock);
}

void notes_tell_null_result(struct text *text, enum kind kind)
{
    const struct null_result *last = NULL;

    lock_take(&notes_lock);
    for (enum kind each = kind; each <= (kind == KIND_MEMORY ? KIND_PIPE : kind); each++) {
        const struct null_result *result = &null_results[each];

        if (notes_has_null_result[each] && pthread_equal(result->thread, pthread_self()) &&
            (!last || result->order > last->order))
            last = result;
    }
    if (last)
        text_append_format(text, "; the last call that failed to give one was %s", last->text);
    lock_drop(&notes_lock);
}

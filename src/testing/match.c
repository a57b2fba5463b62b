#include "escape.h"
#include "problem.h"
#include "watched.h"

#include <inttypes.h>
#include <string.h>
#include <urlast/testing.h>

enum { HISTORY_CAPACITY = 256 };

struct expectation {
    enum { RESULT, NATIVE, CALL, MESSAGE } field;
    ur_platform_handle_t platform;
    int64_t number;
    const char *text;
};

static _Thread_local uint64_t confining_mark;

static void print_field(FILE *out, const char *label, const char *text)
{
    fprintf(out, "\n  %-9s ", label);
    escape_puts(out, text);
}

static void print_record(FILE *out, const ur_record_t *record)
{
    const ur_adapter_description_t *adapter;

    if (record->severity == UR_SEVERITY_NONE) {
        fputs(", but nothing is recorded", out);
        return;
    }
    fputs(", but the record is", out);
    print_field(out, "result", urGetResultName(record->result));
    fprintf(out, " (%d)%s", record->result,
            record->severity == UR_SEVERITY_WARNING ? ", a warning" : "");
    print_field(out, "native", record->native_name);
    fprintf(out, *record->native_name ? " (%" PRId64 ")" : "%" PRId64, record->native);
    print_field(out, "call", record->call);
    print_field(out, "adapter", urDescribeAdapter(record->adapter, &adapter) ? "" : adapter->name);
    fprintf(out, ", platform %p", (void *)record->platform);
    if (*record->file) {
        print_field(out, "place", record->file);
        fprintf(out, ":%" PRIu32, record->line);
    }
    print_field(out, "thread", "");
    fprintf(out, "%" PRId64 ", sequence %" PRIu64 "%s%s", record->thread_id, record->sequence,
            record->flags & UR_RECORD_HOOKED ? ", caught by the hook" : "",
            record->flags & UR_RECORD_INJECTED ? ", injected" : "");
    print_field(out, "message", "");
    escape_print(out, record->message, record->message_length);
}

static bool holds(const struct expectation *expected, const ur_record_t *record)
{
    switch (expected->field) {
    case RESULT:
        return record->result == expected->number;
    case NATIVE:
        return record->native == expected->number;
    case CALL:
        return expected->text && strcmp(record->call, expected->text) == 0;
    case MESSAGE:
        return expected->text && memmem(record->message, record->message_length, expected->text,
                                        strlen(expected->text));
    }
    return false;
}

static void print_expectation(FILE *out, const struct expectation *expected)
{
    if (expected->field == RESULT) {
        fprintf(out, "expected the result %s", urGetResultName((ur_result_t)expected->number));
    } else if (expected->field == NATIVE) {
        fprintf(out, "expected the native code %" PRId64, expected->number);
    } else {
        fputs(expected->field == CALL ? "expected the call '" : "expected a message with '", out);
        escape_puts(out, expected->text ? expected->text : "(a NULL string)");
        fputc('\'', out);
    }
}

static ur_result_t query(ur_platform_handle_t platform, const ur_record_t **record)
{
    return platform ? urGetLastRecord(platform, record) : urGetThreadLastRecord(record);
}

/* A record that there was no memory for has no sequence number, and may be new. */
static bool is_from_before_scope(const ur_record_t *record)
{
    return record->sequence > 0 && record->sequence <= confining_mark;
}

static bool tell_mismatch(const void *argument, FILE *problem)
{
    const struct expectation *expected = argument;
    const ur_record_t *record;

    print_expectation(problem, expected);
    if (query(expected->platform, &record) != UR_RESULT_SUCCESS)
        fprintf(problem, ", but the query is bad: %s", record->message);
    else if (is_from_before_scope(record))
        fputs(", but nothing is recorded since the scope began", problem);
    else
        print_record(problem, record);
    return false;
}

static bool match(const struct expectation *expected)
{
    static const ur_record_t nothing = {.message = "", .call = ""};
    const ur_record_t *record;

    if (query(expected->platform, &record) == UR_RESULT_SUCCESS &&
        holds(expected, is_from_before_scope(record) ? &nothing : record))
        return true;
    return problem_catch(tell_mismatch, expected);
}

bool urMatchResult(ur_platform_handle_t platform, ur_result_t result)
{
    return match(&(struct expectation){RESULT, platform, result, NULL});
}

bool urMatchNative(ur_platform_handle_t platform, int64_t native)
{
    return match(&(struct expectation){NATIVE, platform, native, NULL});
}

bool urMatchCall(ur_platform_handle_t platform, const char *call)
{
    return match(&(struct expectation){CALL, platform, 0, call});
}

bool urMatchMessage(ur_platform_handle_t platform, const char *part)
{
    return match(&(struct expectation){MESSAGE, platform, 0, part});
}

ur_test_scope_t urBeginTestScope(void)
{
    watched_start();
    return (ur_test_scope_t){urMarkHistory(), urMarkJournal()};
}

void urConfineMatchers(ur_test_scope_t scope)
{
    confining_mark = scope.history_mark;
}

static bool is_harmless(const ur_record_t *record, FILE *problem)
{
    if (record->severity != UR_SEVERITY_ERROR)
        return true;
    print_record(problem, record);
    return false;
}

static bool history_is_clean(uint64_t mark, FILE *problem)
{
    const ur_record_t *records[HISTORY_CAPACITY];
    uint32_t count = 0;

    urGetHistory(mark, HISTORY_CAPACITY, records, &count);
    for (uint32_t i = 0; i < count && i < HISTORY_CAPACITY; i++)
        if (!is_harmless(records[i], problem))
            return false;
    return true;
}

static bool journal_is_clean(uint64_t cursor, FILE *problem)
{
    uint64_t all_dropped = 0;

    for (;;) {
        const ur_record_t *snapshot;
        uint64_t dropped;

        if (urReadJournal(&cursor, &snapshot, &dropped) != UR_RESULT_SUCCESS) {
            fprintf(problem, ", but the journal cannot be read: %s", urGetLoaderError());
            return false;
        }
        if (!snapshot)
            break;

        bool harmless = is_harmless(snapshot, problem);

        urReleaseSnapshot(snapshot);
        if (!harmless)
            return false;
        all_dropped += dropped;
    }
    /* Warnings may have pushed out a failure. */
    if (all_dropped)
        fprintf(problem, ", but the journal dropped %" PRIu64 " results unread", all_dropped);
    return !all_dropped;
}

static bool everything_is_watched(FILE *problem)
{
    struct unwatched gap;

    if (!watched_find_gap(&gap))
        return true;
    fprintf(problem, ", but %s is in use and its failures cannot be seen: ", gap.backend);
    escape_puts(problem, gap.reason);
    return false;
}

static bool scope_is_clean(const void *argument, FILE *problem)
{
    const ur_test_scope_t *scope = argument;

    fputs("expected no failure", problem);
    return history_is_clean(scope->history_mark, problem) &&
           journal_is_clean(scope->journal_cursor, problem) && everything_is_watched(problem);
}

bool urMatchNoFailure(ur_test_scope_t scope)
{
    uint32_t recorded = 0;

    urGetHistory(scope.history_mark, 0, NULL, &recorded);
    if (recorded == 0 && urMarkJournal() == scope.journal_cursor &&
        !watched_find_gap(&(struct unwatched){0}))
        return true;
    return problem_catch(scope_is_clean, &scope);
}

/* A check sees only a code. These hooked failures with that code can be its own:
 *
 *     UR_CHECK_CL(clFinish(queue))   the last call of that name while the expression ran
 *     UR_CHECK_CL(upload(data))      any call while the expression ran
 *     UR_CHECK_CL(code)              any earlier call, and first those that no check has taken
 *
 * With one candidate the check takes it. With several that differ it cannot tell, and names all. */
#include "loader/hooked_record.h"

#include "base/span.h"
#include "loader/expression.h"
#include "loader/registry.h"
#include "loader/services.h"
#include "records/store.h"

/* "clFinish" is one of OpenCL's, and "cleanup" is not. */
static bool is_backend_call(const char *call, const char *prefix)
{
    size_t length = prefix ? strlen(prefix) : 0;

    return length && strncmp(call, prefix, length) == 0 &&
           (prefix[length - 1] == '_' || ascii_upper(call[length]) == call[length]);
}

/* Headers rename calls by a suffix, as cuMemAlloc to cuMemAlloc_v2. */
static bool is_same_call(const char *hooked, const char *written)
{
    size_t length = strlen(written);

    return strncmp(hooked, written, length) == 0 && (!hooked[length] || hooked[length] == '_');
}

typedef bool candidate_test(const ur_record_t *record, const ur_failure_t *failure);

/* An adapter's sets of codes use the same numbers, and differ in the names. */
static bool has_same_code(const ur_record_t *record, const ur_failure_t *failure)
{
    const ur_code_t *code = code_find(failure->code_set, failure->native);

    return strcmp(record->native_name, code ? code->name : "") == 0;
}

static bool has_same_call(const ur_record_t *record, const ur_failure_t *failure)
{
    return is_same_call(record->call, failure->call);
}

static bool is_unchecked(const ur_record_t *record, const ur_failure_t *failure)
{
    (void)failure;
    return !record->line;
}

/* One failure may be passed on to several checks, but a check that runs again sees a new one. */
static bool is_checked_elsewhere(const ur_record_t *record, const ur_failure_t *failure)
{
    return record->line != failure->line || strcmp(record->file, failure->file) != 0;
}

static void keep_only(struct hooked_failures *candidates, candidate_test *test,
                      const ur_failure_t *failure)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < candidates->count; i++)
        if (test(candidates->kept[i], failure))
            candidates->kept[kept++] = candidates->kept[i];
    candidates->count = kept;
}

static void list_candidates(unsigned slot, const ur_failure_t *failure, uint64_t since,
                            candidate_test *test, struct hooked_failures *candidates)
{
    store_list_hooked(slot, failure->native, since, candidates);
    keep_only(candidates, has_same_code, failure);
    if (test)
        keep_only(candidates, test, failure);
}

static const ur_record_t *newest(const struct hooked_failures *candidates)
{
    return candidates->kept[candidates->count - 1];
}

static void list_for_backend_call(unsigned slot, const ur_failure_t *failure, uint64_t since,
                                  struct hooked_failures *candidates)
{
    list_candidates(slot, failure, since, has_same_call, candidates);
    if (candidates->count)
        *candidates = (struct hooked_failures){{newest(candidates)}, 1, false};
}

static void list_for_variable(unsigned slot, const ur_failure_t *failure,
                              struct hooked_failures *candidates)
{
    list_candidates(slot, failure, 0, is_unchecked, candidates);
    if (!candidates->count)
        list_candidates(slot, failure, 0, is_checked_elsewhere, candidates);
    /* A mark or a clear says that what came before it is not to be blamed for what follows. */
    if (candidates->count && store_has_moved_on(slot, newest(candidates)))
        candidates->count = 0;
}

static bool says_the_same(const ur_record_t *one, const ur_record_t *other)
{
    return one->platform == other->platform && strcmp(one->message, other->message) == 0;
}

static bool is_ambiguous(const struct hooked_failures *candidates)
{
    for (unsigned i = 0; i < candidates->count; i++)
        if (!says_the_same(candidates->kept[i], newest(candidates)))
            return true;
    return candidates->some_forgotten;
}

/* The first check to see a failure is the nearest to it, so its file and line stay. */
static void take(unsigned slot, const ur_record_t *hooked, const ur_failure_t *failure)
{
    ur_record_t record = *hooked;

    if (!record.line) {
        record.file = failure->file;
        record.line = failure->line;
    }
    store_reinstate(slot, &record);
    store_make_newest(slot);
}

static void record_all(unsigned slot, const struct hooked_failures *candidates,
                       const ur_failure_t *failure)
{
    ur_record_t record = *newest(candidates);
    struct text message;

    text_start(&message, MESSAGE_LIMIT);
    text_append_string(&message, failure->call);
    services_append_code(&message, code_find(failure->code_set, failure->native), failure->native);
    text_append_string(&message, candidates->some_forgotten
                                     ? ": from a call that is no longer kept, or one of these:"
                                     : ": from one of these calls:");
    for (unsigned i = 0; i < candidates->count; i++) {
        if (i == 0 || !says_the_same(candidates->kept[i], candidates->kept[i - 1]))
            text_append_format(&message, "\n%s", candidates->kept[i]->message);
        if (candidates->kept[i]->platform != record.platform)
            record.platform = NULL;
    }
    record.call = failure->call;
    record.file = failure->file;
    record.line = failure->line;
    record.flags = 0;
    record_borrow_message(&record, &message);
    store_add(slot, &record);
    text_free(&message);
}

bool hooked_record_take(unsigned slot, const ur_failure_t *failure, const char *expression,
                        uint64_t since)
{
    struct hooked_failures candidates;

    if (failure->code_set && is_backend_call(failure->call, failure->code_set->call_prefix))
        list_for_backend_call(slot, failure, since, &candidates);
    else
        list_candidates(slot, failure, since, NULL, &candidates);
    if (!candidates.count && !*failure->call && !expression_calls_pointer(expression))
        list_for_variable(slot, failure, &candidates);
    if (!candidates.count)
        return false;
    if (is_ambiguous(&candidates))
        record_all(slot, &candidates, failure);
    else
        take(slot, newest(&candidates), failure);
    return true;
}

/* The failing side of the check macros. */
#include "base/span.h"
#include "loader/decline.h"
#include "loader/registry.h"
#include "records/store.h"

#include <urlast/check.h>

enum { CALL_SIZE = 128 };

/* The first function that the expression calls, as in "fd = open(path, 0)"; "" if it calls none. */
static void find_call(const char *expression, char call[CALL_SIZE])
{
    call[0] = '\0';
    for (const char *open = strchr(expression, '('); open; open = strchr(open + 1, '(')) {
        struct span before = span_trim((struct span){expression, (size_t)(open - expression)});
        struct span name = {before.start + before.length, 0};

        while (name.length < before.length && ascii_in_identifier(name.start[-1]))
            name.start--, name.length++;
        if (name.length && name.length < CALL_SIZE && !span_is(name, "sizeof")) {
            *(char *)mempcpy(call, name.start, name.length) = '\0';
            return;
        }
    }
}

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

static bool hook_saw(const ur_record_t *last, const ur_failure_t *failure)
{
    if (!(last->flags & UR_RECORD_HOOKED) || last->native != failure->native ||
        thread_results.marked)
        return false;

    const ur_code_t *code = code_find(failure->code_set, failure->native);

    if (strcmp(last->native_name, code ? code->name : "") != 0)
        return false;
    /* A variable or a wrapper may pass on one failure to any number of checks. */
    if (!failure->code_set || !is_backend_call(failure->call, failure->code_set->call_prefix))
        return true;
    return !last->line && is_same_call(last->call, failure->call);
}

static const ur_code_set_t *find_set(const ur_adapter_ops_t *ops, const char *name)
{
    for (size_t i = 0; name && i < ops->code_set_count; i++)
        if (strcmp(ops->code_sets[i].name, name) == 0)
            return &ops->code_sets[i];
    return ops->code_sets;
}

/* With its adapter missing the failure goes to `host`, which is always there, and is not lost. */
static ur_result_t record_without_adapter(const char *name, ur_failure_t *failure)
{
    ur_adapter_handle_t host;
    struct text detail;

    text_start(&detail, MESSAGE_LIMIT);
    text_append_format(&detail, "%s code %lld cannot be explained: %s", name,
                       (long long)failure->native, urGetLoaderError());
    failure->flags = UR_RECORD_NO_CODE;

    ur_result_t result = urFindAdapter("host", &host);

    if (result == UR_RESULT_SUCCESS)
        result = loader_services.fail(host, failure, detail.data);
    text_free(&detail);
    return result;
}

static ur_result_t record_check(const ur_check_site_t *site, int64_t native, const void *object)
{
    char call[CALL_SIZE];
    ur_adapter_handle_t adapter;

    find_call(site->expression, call);

    ur_failure_t failure = {.native = native, .call = call, .file = site->file, .line = site->line};

    if (!(adapter = registry_find(site->adapter)) &&
        urFindAdapter(site->adapter, &adapter) != UR_RESULT_SUCCESS)
        return record_without_adapter(site->adapter, &failure);

    unsigned slot = adapter_slot(adapter);
    const ur_adapter_ops_t *ops = &adapters[slot].ops;
    ur_record_t last = *store_last(slot);

    failure.code_set = find_set(ops, site->code_set);
    if (!hook_saw(&last, &failure))
        return ops->check_failed ? ops->check_failed(&failure, object)
                                 : loader_services.fail(adapter, &failure, NULL);
    if (!last.line) {
        last.file = site->file;
        last.line = site->line;
        store_copy(store_amend, slot, &last);
    }
    return last.result;
}

ur_result_t urRecordCheck(const ur_check_site_t *site, int64_t native, const void *object)
{
    KEEP_ERRNO;
    struct text copy;

    if (!site || !site->adapter || !site->expression || !site->file)
        return decline_null(__func__, site ? "a string of site" : "site");
    if (!object || strcmp(site->adapter, "host") != 0)
        return record_check(site, native, object);

    /* The host's object is dlerror's text, which a log callback's next dlsym would free. */
    text_start(&copy, MESSAGE_LIMIT);
    text_append_string(&copy, object);
    text_note_loss(&copy);

    ur_result_t result = record_check(site, native, copy.data);

    text_free(&copy);
    return result;
}

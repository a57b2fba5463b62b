/* The failing side of the check macros. */
#include "loader/error.h"
#include "loader/expression.h"
#include "loader/hooked_record.h"
#include "loader/registry.h"
#include "loader/services.h"
#include "records/store.h"

#include <urlast/check.h>

static const ur_code_set_t *find_set(const ur_adapter_ops_t *ops, const char *name)
{
    for (size_t i = 0; name && i < ops->code_set_count; i++)
        if (strcmp(ops->code_sets[i].name, name) == 0)
            return &ops->code_sets[i];
    return ops->code_sets;
}

/* With its adapter missing the failure goes to `host`, which is always there, and is not lost. */
OUT_OF_LINE static ur_result_t record_without_adapter(const char *name, ur_failure_t *failure)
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

static ur_result_t record_check(const ur_check_site_t *site, int64_t native, const void *object,
                                uint64_t since)
{
    char call[CALL_SIZE];
    ur_adapter_handle_t adapter;

    expression_find_call(site->expression, call);

    ur_failure_t failure = {.native = native, .call = call, .file = site->file, .line = site->line};

    if (!(adapter = registry_find(site->adapter)) &&
        urFindAdapter(site->adapter, &adapter) != UR_RESULT_SUCCESS)
        return record_without_adapter(site->adapter, &failure);

    unsigned slot = adapter_slot(adapter);
    const ur_adapter_ops_t *ops = &adapters[slot].ops;

    failure.code_set = find_set(ops, site->code_set);
    if (hooked_record_take(slot, &failure, site->expression, since))
        return store_last(slot)->result;
    return ops->check_failed ? ops->check_failed(&failure, object)
                             : loader_services.fail(adapter, &failure, NULL);
}

/* The host's object is dlerror's text. It is copied, because loading the adapter or a log
 * callback's dlsym would free it. */
OUT_OF_LINE static ur_result_t record_dlerror(const ur_check_site_t *site, int64_t native,
                                              const char *text, uint64_t since)
{
    struct text copy;

    text_start(&copy, MESSAGE_LIMIT);
    text_append_string(&copy, text);
    text_note_loss(&copy);

    ur_result_t result = record_check(site, native, copy.data, since);

    text_free(&copy);
    return result;
}

ur_result_t urRecordCheckSince(const ur_check_site_t *site, int64_t native, const void *object,
                               uint64_t since)
{
    KEEP_ERRNO;

    if (!site || !site->adapter || !site->expression || !site->file)
        return error_null("urRecordCheck", site ? "a string of site" : "site");
    if (object && strcmp(site->adapter, "host") == 0)
        return record_dlerror(site, native, object, since);
    return record_check(site, native, object, since);
}

/* The caller has not said when its expression began, so only the last result can be its own. */
ur_result_t urRecordCheck(const ur_check_site_t *site, int64_t native, const void *object)
{
    ur_adapter_handle_t adapter = site && site->adapter ? registry_find(site->adapter) : NULL;
    uint64_t since = adapter ? store_before_unchecked_failure(adapter_slot(adapter)) : 0;

    return urRecordCheckSince(site, native, object, since);
}

/* An adapter's side of liburlast-hook.so. */
#include "common/backend.h"

#include "base/peek.h"
#include "elf/loaded.h"
#include "launch/environment.h"

#include <pthread.h>
#include <string.h>

/* The linker defines these: where this library and its code begin and end. */
extern __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];

bool capture_is_own(const void *caller)
{
    return (uintptr_t)caller >= (uintptr_t)__ehdr_start && (uintptr_t)caller < (uintptr_t)__etext;
}

bool capture_lists(const char *const *names, const char *name)
{
    for (; names && *names; names++)
        if (strcmp(*names, name) == 0)
            return true;
    return false;
}

const char *capture_shape(const char *name)
{
    for (const struct call_shape *call = backend.shapes; call->name; call++)
        if (strcmp(call->name, name) == 0)
            return call->shape;
    return "";
}

const ur_code_set_t *capture_code_set(const char *name)
{
    const ur_adapter_ops_t *ops = urGetAdapterOps();
    const ur_code_set_t *best = ops->code_sets;
    size_t longest = 0;

    for (size_t i = 0; i < ops->code_set_count; i++) {
        const ur_code_set_t *set = &ops->code_sets[i];
        size_t length = strlen(set->call_prefix);

        if (length > longest && strncmp(name, set->call_prefix, length) == 0) {
            best = set;
            longest = length;
        }
    }
    return best;
}

static struct arguments arguments_of(const struct hook_call *call,
                                     const void *places[HOOK_MOST_WORDS])
{
    for (size_t i = 0; i < HOOK_MOST_WORDS; i++)
        places[i] = &call->words[i];
    return (struct arguments){capture_shape(call->slot->name), places};
}

void *capture_function(const char *library, const char *name)
{
    return urlast_hook_unwrap(loaded_function(library, name));
}

/* Undoes what a vendor's header adds to the name of a function. */
static const char *written_name(const char *symbol, size_t *length)
{
    char *plain;

    if (strncmp(symbol, "_Z", 2) == 0) {
        *length = strtoul(symbol + 2, &plain, 10);
        return plain;
    }
    symbol += strspn(symbol, "_");
    /* After a capital, '_' starts a suffix: _v2, _ptsz, _spt, or nvJitLink's _13_2. */
    *length = strcspn(symbol, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    *length += strcspn(symbol + *length, "_");
    /* HIP's revisions, as in hipGetDevicePropertiesR0600. */
    if (*length > 5 && symbol[*length - 5] == 'R' &&
        strspn(symbol + *length - 4, "0123456789") == 4)
        *length -= 5;
    return symbol;
}

static const struct address_lookup *lookup_named(const char *name)
{
    for (const struct address_lookup *lookup = backend.lookups; lookup->call; lookup++)
        if (strcmp(lookup->call, name) == 0)
            return lookup;
    return NULL;
}

static int32_t pending_status(const ur_code_set_t *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->codes[i].value && set->codes[i].result == UR_RESULT_SUCCESS)
            return (int32_t)set->codes[i].value;
    return 0;
}

static struct hook_plan plan_call(struct hook_slot *slot)
{
    const ur_code_set_t *set = capture_code_set(slot->name);
    struct hook_plan plan = {.watched = lookup_named(slot->name),
                             .pending = pending_status(set),
                             .words = arguments_count_words(capture_shape(slot->name))};

    if (capture_lists(set->refusable_calls, slot->name))
        plan.gate = &ur_link.injecting;
    backend.plan(slot, &plan);
    return plan;
}

static bool refuse_call(struct hook_call *call)
{
    const void *places[HOOK_MOST_WORDS];
    int64_t native;

    if (capture_is_own(call->caller) || !UR_REFUSE(call->slot->name, &native))
        return false;

    struct arguments arguments = arguments_of(call, places);

    for (const char *kind = "oh"; *kind; kind++) {
        void **out = arguments_of_kind(&arguments, *kind);

        if (peek(&(void *){NULL}, out, sizeof *out))
            *out = NULL;
    }
    call->result = (uint32_t)native;
    return true;
}

/* cudaGetLastError and its kin mostly return a failure that is recorded already, with more detail.
 */
static bool is_repeat(const char *name, int code)
{
    const char *last_error = strstr(name, "LastError");

    return last_error && !last_error[strlen("LastError")] &&
           ur_link.loader->last_record(ur_link.adapter)->native == code;
}

static void hook_address(const struct hook_call *call, const struct address_lookup *lookup)
{
    const char *name = (const char *)call->words[lookup->name];
    void **address = (void **)call->words[lookup->address];
    const char *prefix = name ? capture_code_set(name)->call_prefix : NULL;

    /* Level Zero also hands out tables of functions, under the names of extensions. */
    if (prefix && address && strncmp(name, prefix, strlen(prefix)) == 0)
        *address = urlast_hook_wrap(capture_client(), name, *address);
}

static void finish_call(struct hook_call *call)
{
    int code = (int)call->result;
    const char *name = call->slot->name;
    const struct address_lookup *lookup = lookup_named(name);
    const ur_code_set_t *set = capture_code_set(name);
    const void *places[HOOK_MOST_WORDS];

    if (lookup && code == 0)
        hook_address(call, lookup);
    if ((lookup && (code == 0 || lookup->is_probe)) ||
        (code != 0 && !report_is_failure(set, code)) || capture_is_own(call->caller))
        return;

    struct arguments arguments = arguments_of(call, places);

    if (is_repeat(name, code) || (backend.finish && !backend.finish(call, &arguments, code)))
        return;
    report_failure(&(struct report){
        .failure = {.code_set = set, .native = code, .flags = UR_RECORD_HOOKED, .call = name},
        .arguments = &arguments,
        .call = call});
}

static struct hook_client client = {.written_name = written_name,
                                    .plan = plan_call,
                                    .intercept = refuse_call,
                                    .finish = finish_call};

static void complete_client(void)
{
    client.name = urGetAdapterOps()->name;
    client.libraries = backend.libraries;
    client.notice = backend.notice;
}

const struct hook_client *capture_client(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, complete_client);
    return &client;
}

ur_result_t capture_prepare_launch(void)
{
    return environment_preload_hook(capture_client());
}

ur_result_t capture_enable(void)
{
    const char *name = urGetAdapterOps()->name;
    const char *problem = urlast_hook_connect(capture_client());

    if (!problem)
        return UR_RESULT_SUCCESS;
    return ur_link.loader->decline(
        UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
        "the backend cannot be hooked, because %s: use the check macros of <urlast/%s.h>", problem,
        name);
}

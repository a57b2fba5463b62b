/* An adapter's side of liburlast-hook.so. */
#include "common/backend.h"

#include <string.h>

enum { WORD_COUNT = HOOK_REGISTERS + HOOK_STACK_WORDS };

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

static struct arguments arguments_of(const struct hook_call *call, const void *places[WORD_COUNT])
{
    for (size_t i = 0; i < WORD_COUNT; i++)
        places[i] = i < HOOK_REGISTERS ? &call->registers[i] : &call->incoming[i - HOOK_REGISTERS];
    return (struct arguments){capture_shape(call->slot->name), places};
}

static struct hook_plan plan_call(const char *name)
{
    struct hook_plan plan = {0};

    if (capture_lists(capture_code_set(name)->refusable_calls, name))
        plan.gate = &ur_link.injecting;
    backend.plan(name, &plan);
    return plan;
}

static bool refuse_call(struct hook_call *call, int *code)
{
    const void *places[WORD_COUNT];
    int64_t native;

    if (capture_is_own(call->caller) || !UR_REFUSE(call->slot->name, &native))
        return false;

    struct arguments arguments = arguments_of(call, places);

    for (const char *kind = "oh"; *kind; kind++) {
        void **out = arguments_of_kind(&arguments, *kind);

        if (out)
            *out = NULL;
    }
    *code = (int)native;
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

static void finish_call(struct hook_call *call, int code)
{
    const char *name = call->slot->name;
    const ur_code_set_t *set = capture_code_set(name);
    const void *places[WORD_COUNT];

    /* Programs poll for "not ready" in tight loops, so that leaves first. */
    if ((code != 0 && !report_is_failure(set, code)) || capture_is_own(call->caller))
        return;

    struct arguments arguments = arguments_of(call, places);

    if (is_repeat(name, code) || (backend.finish && !backend.finish(name, &arguments, code)))
        return;
    report_failure(&(struct report){
        .failure = {.code_set = set, .native = code, .flags = UR_RECORD_HOOKED, .call = name},
        .arguments = &arguments,
        .call = call});
}

ur_result_t capture_enable(void)
{
    static const struct hook_client client = {plan_call, refuse_call, finish_call};
    const char *name = urGetAdapterOps()->name;
    const char *problem = urGetHookEngine()->connect(name, &client);

    if (!problem)
        return UR_RESULT_SUCCESS;
    return ur_link.loader->decline(
        UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
        "the backend cannot be hooked, because %s: use the check macros of <urlast/%s.h>", problem,
        name);
}

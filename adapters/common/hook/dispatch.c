/* What the trampoline does off its fast path: a first call, a refusal and a failure. */
#include "common/hook/engine.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <urlast/adapter.h>

enum { PAGE = 4096, PAGES_REMEMBERED = 256 };

static const struct hook_client *client_of(const struct hook_adapter *adapter)
{
    return __atomic_load_n(&adapter->client, __ATOMIC_ACQUIRE);
}

void hook_complain(struct hook_adapter *adapter, const char *problem)
{
    if (!__atomic_exchange_n(&adapter->complained, true, __ATOMIC_RELAXED))
        dprintf(STDERR_FILENO, "urlast: cannot capture %s: %s\n", adapter->name, problem);
}

#define FUNCTION_IN(library, name) ((__typeof__(name) *)dlsym(library, #name))

/* Returns NULL, or why capture is not on. */
static const char *start_adapter(const char *name)
{
    char path[PATH_MAX];
    Dl_info self;
    ur_adapter_handle_t adapter;

    if (!dladdr(&hook_code, &self))
        return "the dynamic linker does not know the path of " HOOK_LIBRARY;
    snprintf(path, sizeof path, "%.*sliburlast_%s.so",
             (int)(basename(self.dli_fname) - self.dli_fname), self.dli_fname, name);

    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (!library || !FUNCTION_IN(library, urGetAdapterOps) ||
        !FUNCTION_IN(library, urAttachAdapter))
        return dlerror();
    /* If the program has its own copy of the adapter, this fails and that copy is found. */
    FUNCTION_IN(library, urAttachAdapter)(FUNCTION_IN(library, urGetAdapterOps)());
    if (FUNCTION_IN(library, urFindAdapter)(name, &adapter) != UR_RESULT_SUCCESS ||
        FUNCTION_IN(library, urEnableCapture)(adapter) != UR_RESULT_SUCCESS)
        return FUNCTION_IN(library, urGetLoaderError)();
    return NULL;
}

static const struct hook_client *load_client(struct hook_adapter *adapter)
{
    if (client_of(adapter) || __atomic_load_n(&adapter->given_up, __ATOMIC_RELAXED))
        return client_of(adapter);

    const char *problem = start_adapter(adapter->name);

    if (problem) {
        __atomic_store_n(&adapter->given_up, true, __ATOMIC_RELAXED);
        hook_complain(adapter, problem);
    }
    return client_of(adapter);
}

/* Returns false if calls to the function need no trampoline. */
static bool plan_slot(struct hook_slot *slot)
{
    static const int never = 0;
    const struct hook_client *client = load_client(slot->module->adapter);
    struct hook_plan plan =
        client ? client->plan(slot->name) : (struct hook_plan){.bypassed = true};

    if (plan.bypassed) {
        __atomic_store_n(&slot->entry, slot->target, __ATOMIC_RELEASE);
        return false;
    }
    __atomic_store_n(&slot->watched, plan.watched, __ATOMIC_RELAXED);
    __atomic_store_n(&slot->gate, plan.gate ? plan.gate : &never, __ATOMIC_RELEASE);
    __atomic_store_n(&slot->planned, 1, __ATOMIC_RELEASE);
    return true;
}

/* A backend handles the failures of its own inner calls, and many of them are mere probes. */
static bool is_inner(const struct hook_call *call)
{
    return call->caller == hook_code.return_address ||
           modules_hold(call->slot->module->adapter, call->caller);
}

static bool is_readable(uintptr_t page)
{
    static uintptr_t readable[PAGES_REMEMBERED];
    uintptr_t *remembered = &readable[(page / PAGE + page / PAGE / 251) % PAGES_REMEMBERED];

    if (__atomic_load_n(remembered, __ATOMIC_RELAXED) == page)
        return true;

    int saved_errno = errno;
    /* The kernel reads the set before it rejects the operation, so this changes nothing. */
    bool faulted = syscall(SYS_rt_sigprocmask, -1, page, NULL, 8) != 0 && errno == EFAULT;

    errno = saved_errno;
    if (!faulted)
        __atomic_store_n(remembered, page, __ATOMIC_RELAXED);
    return !faulted;
}

/* A coroutine's stack may end just above the caller's frame. */
static void pass_stack_words(struct hook_call *call)
{
    size_t to_page_end = -(uintptr_t)call->incoming % PAGE;

    if (to_page_end >= sizeof call->outgoing ||
        is_readable((uintptr_t)call->incoming + to_page_end))
        memcpy(call->outgoing, call->incoming, sizeof call->outgoing);
    else
        memcpy(call->outgoing, call->incoming, to_page_end);
}

static enum hook_action choose_action(struct hook_call *call)
{
    struct hook_slot *slot = call->slot;
    int code;

    if (!__atomic_load_n(&slot->planned, __ATOMIC_ACQUIRE) && !plan_slot(slot))
        return HOOK_JUMP;
    if (!__atomic_load_n(slot->gate, __ATOMIC_ACQUIRE) || is_inner(call) ||
        !client_of(slot->module->adapter)->refuse(call, &code))
        return HOOK_CALL;
    call->results[0] = (uint32_t)code;
    return HOOK_RETURN;
}

enum hook_action hook_before(struct hook_call *call)
{
    enum hook_action action = HOOK_CALL;

    if (__atomic_load_n(__atomic_load_n(&call->slot->gate, __ATOMIC_ACQUIRE), __ATOMIC_RELAXED)) {
        int saved_errno = errno;

        action = choose_action(call);
        errno = saved_errno;
    }
    if (action == HOOK_CALL)
        pass_stack_words(call);
    return action;
}

void hook_after(struct hook_call *call)
{
    int saved_errno = errno;

    if (!is_inner(call))
        client_of(call->slot->module->adapter)->finish(call, (int)call->results[0]);
    errno = saved_errno;
}

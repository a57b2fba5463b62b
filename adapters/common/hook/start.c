/* The two ways in: LD_PRELOAD, and an adapter that connects. */
#include "common/hook/engine.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool wants_any;

static void want(struct hook_adapter *adapter)
{
    __atomic_store_n(&adapter->wanted, true, __ATOMIC_RELEASE);
    __atomic_store_n(&wants_any, true, __ATOMIC_RELEASE);
}

static void read_environment(void)
{
    static bool done;

    /* An object that does not depend on the C library may start before it. */
    if (done || !environ)
        return;
    done = true;
    for (const char *list = secure_getenv(HOOK_VARIABLE); list && *list;) {
        size_t length = strcspn(list, ":");
        struct hook_adapter *adapter = modules_find_adapter(list, length);

        if (adapter)
            want(adapter);
        list += length + (list[length] == ':');
    }
}

static const char *problem_of(const struct hook_adapter *adapter)
{
    int error = __atomic_load_n(&adapter->error, __ATOMIC_RELAXED);

    if (error == ENOSPC)
        return "the process has too many copies of its libraries";
    return error ? "the system forbids writing to its symbol table" : NULL;
}

/* The constructor is for a program built with -pg, whose own __gmon_start__ may hide ours. */
__attribute__((constructor)) static void notice_new_objects(void)
{
    int saved_errno = errno;

    read_environment();
    if (__atomic_load_n(&wants_any, __ATOMIC_ACQUIRE))
        modules_scan(false);
    for (size_t i = 0; i < HOOK_ADAPTER_COUNT; i++) {
        if (problem_of(&hook_adapters[i]))
            hook_complain(&hook_adapters[i], problem_of(&hook_adapters[i]));
    }
    errno = saved_errno;
}

/* The start-up code of a shared object calls this function, if the process has one, after the
 * object is relocated and before its constructors. That tells of each dlopen without wrapping it,
 * which would lose the caller's run path, and without LD_AUDIT, under which a program that links
 * ThreadSanitizer does not start. */
__attribute__((visibility("default"))) void __gmon_start__(void);
void __gmon_start__(void)
{
    notice_new_objects();
}

/* Objects loaded later can find __gmon_start__ only in the global scope. */
static void join_global_scope(void)
{
    if (!dlopen(HOOK_LIBRARY, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL))
        dlerror();
}

static const char *connect_client(const char *name, const struct hook_client *client)
{
    struct hook_adapter *adapter = modules_find_adapter(name, strlen(name));
    int saved_errno = errno;

    __atomic_store_n(&adapter->client, client, __ATOMIC_RELEASE);
    want(adapter);
    join_global_scope();
    modules_scan(true);
    errno = saved_errno;
    return hook_code.stubs ? problem_of(adapter) : "that needs x86-64";
}

static void visit_names(const char *adapter, void (*visit)(const char *name))
{
    for (const struct hook_slot *slot = hook_slots; slot < hook_slots + HOOK_SLOT_COUNT; slot++) {
        const struct hook_module *module = __atomic_load_n(&slot->module, __ATOMIC_ACQUIRE);
        const struct hook_adapter *owner =
            module ? __atomic_load_n(&module->adapter, __ATOMIC_ACQUIRE) : NULL;

        if (owner && strcmp(owner->name, adapter) == 0)
            visit(slot->name);
    }
}

static bool is_return_address(const void *address)
{
    return address && address == hook_code.return_address;
}

const struct hook_engine *urGetHookEngine(void)
{
    static const struct hook_engine engine = {connect_client, visit_names, is_return_address};

    return &engine;
}

/* The two ways in: LD_PRELOAD, and an adapter that connects. */
#include "base/setting.h"
#include "hook/children.h"
#include "hook/inheritance.h"
#include "hook/linker.h"
#include "hook/modules.h"
#include "hook/slots/processor.h"

#include <dlfcn.h>
#include <unistd.h>

static bool libc_wants(const char *symbol)
{
    return linker_wants(symbol) || children_wants(symbol);
}

static struct hook_plan libc_plan(struct hook_slot *slot)
{
    return linker_wants(slot->name) ? linker_plan(slot) : children_plan(slot);
}

/* A few functions of the C library are hooked in the same way as a backend's. Returns
 * whether they were not yet. */
static bool add_libc(void)
{
    static const struct hook_library libraries[] = {{.stem = "libc"}, {.stem = "libdl"}, {0}};
    static const struct hook_client client = {.name = "libc",
                                              .libraries = libraries,
                                              .wants = libc_wants,
                                              .plan = libc_plan,
                                              .intercept = linker_intercept};
    struct hook_adapter *adapter = processor.stubs ? adapters_add(span_of(client.name)) : NULL;

    if (!adapter || adapter->client)
        return false;
    adapter->is_backend = false;
    adapter->client = &client;
    return true;
}

static void read_environment(void)
{
    static bool done;

    /* An object that does not depend on the C library may start before it. */
    if (done || !environ)
        return;
    done = true;

    struct span wanted = inheritance_start();

    if (wanted.length) {
        add_libc();
        adapters_await(wanted);
    }
}

/* The constructor is for a program built with -pg, whose own __gmon_start__ may hide ours. */
__attribute__((constructor)) static void notice_new_objects(void)
{
    KEEP_ERRNO;

    read_environment();
    if (hook_adapter_count)
        linker_follow_up();
}

/* The start-up code of a shared object calls this function, if the process has one, after the
 * object is relocated and before its constructors. That tells of each dlopen without wrapping it,
 * which would lose the caller's run path, and without LD_AUDIT, under which a program that links
 * ThreadSanitizer does not start. */
URLAST_API void __gmon_start__(void);
void __gmon_start__(void)
{
    notice_new_objects();
}

/* Objects loaded later can find __gmon_start__ only in the global scope. */
static void join_global_scope(void)
{
    if (!urlast_hook_is_starting() && !dlopen(HOOK_LIBRARY, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL))
        dlerror();
}

const char *urlast_hook_connect(const struct hook_client *client)
{
    KEEP_ERRNO;

    add_libc();

    struct hook_adapter *adapter = adapters_add(span_of(client->name));
    const struct hook_client *earlier = NULL;

    if (!adapter)
        return "too many adapters use the hook";
    if (!atomic_compare_exchange_strong(&adapter->client, &earlier, client) && earlier != client)
        return "another copy of urlast in the process is capturing it";
    join_global_scope();
    modules_scan(true);
    return processor.stubs ? adapter->problem : "urlast cannot hook calls on this processor";
}

void urlast_hook_follow_children(void)
{
    KEEP_ERRNO;

    if (add_libc())
        modules_scan(true);
}

/* What the parts of liburlast-hook.so share. */
#ifndef ADAPTERS_COMMON_HOOK_ENGINE_H
#define ADAPTERS_COMMON_HOOK_ENGINE_H

#include "common/hook/hook.h"

enum { HOOK_ADAPTER_COUNT = 4, HOOK_SLOT_COUNT = 4096, HOOK_STUB_SIZE = 16 };

struct hook_adapter {
    const char *name;
    const struct hook_client *client;
    bool wanted;
    bool given_up; /* it could not be loaded */
    bool complained;
    int error; /* the errno of what last kept one of its libraries from being hooked */
};

/* A loaded library of a backend. */
struct hook_module {
    struct hook_adapter *adapter; /* NULL while the entry is free */
    uintptr_t start, end;
    bool seen;
};

#pragma GCC visibility push(hidden)

/* trampoline.c. Stub N leads to slot N. Without a trampoline for this processor, all are NULL. */
extern const struct hook_code {
    const char *stubs;
    void *trampoline;
    const void *return_address;
} hook_code;

/* dispatch.c. The trampoline calls the first two. */
enum hook_action { HOOK_CALL, HOOK_RETURN, HOOK_JUMP };
enum hook_action hook_before(struct hook_call *call);
void hook_after(struct hook_call *call);
/* Says on standard error, once, that failures go unseen: silence would pass for having none. */
void hook_complain(struct hook_adapter *adapter, const char *problem);

/* modules.c */
extern struct hook_adapter hook_adapters[HOOK_ADAPTER_COUNT];
extern struct hook_slot hook_slots[HOOK_SLOT_COUNT];
struct hook_adapter *modules_find_adapter(const char *name, size_t length);
/* Hooks the wanted adapters' libraries that are not hooked yet, and leaves each adapter's `error`.
 * Unless forced, it does nothing if no object was loaded since the last time. */
void modules_scan(bool forced);
bool modules_hold(const struct hook_adapter *adapter, const void *address);

#pragma GCC visibility pop

#endif

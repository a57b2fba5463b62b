/* The adapters that the hook knows of: those that the environment names, and those that connect. */
#ifndef ADAPTERS_HOOK_ADAPTERS_H
#define ADAPTERS_HOOK_ADAPTERS_H

#include "base/span.h"
#include "hook/hook.h"

enum { HOOK_ADAPTER_COUNT = SLOT_COUNT, UNSEEN_REASONS = 8 };

struct hook_adapter {
    char name[NAME_SIZE];
    bool is_backend;     /* false for the C library */
    atomic_bool awaited; /* the environment names it, and it has not been started */
    struct span signs;   /* separated by commas */
    _Atomic(const struct hook_client *) client;
    _Atomic(const char *) problem; /* what last kept one of its libraries from being hooked */
    _Atomic(const char *) suspicion;
    _Atomic(const char *) told[UNSEEN_REASONS];
};

extern HIDDEN struct hook_adapter hook_adapters[HOOK_ADAPTER_COUNT];
extern HIDDEN atomic_size_t hook_adapter_count;

/* Declares `adapter`, which is each in turn. */
#define FOR_EACH_ADAPTER() \
    for (struct hook_adapter *adapter = hook_adapters; \
         adapter < hook_adapters + hook_adapter_count; adapter++)

/* Finds the adapter of that name, or adds it. Returns NULL if there are too many. */
struct hook_adapter *adapters_add(struct span name);
/* Adds those of a value of HOOK_VARIABLE, which must last as long as the process. */
void adapters_await(struct span list);
/* Takes the next adapter off such a value, and returns false at its end. */
bool adapters_next(struct span *list, struct span *name, struct span *signs);
struct hook_adapter *adapters_find(const struct hook_client *client);

/* Loads the adapter and the core, and switches capture on. If it cannot, it says so. */
void adapters_start(struct hook_adapter *adapter);
/* Says, once for each static `reason`, that the backend is not watched. */
void adapters_tell_unseen(struct hook_adapter *adapter, const char *reason);
void adapters_suspect(struct hook_adapter *adapter, const char *reason);

#endif

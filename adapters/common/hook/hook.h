/* liburlast-hook.so stands between a program and the functions that a backend exports.
 *
 * It defines none of their names. It rewrites the addresses in the backend's own symbol table, so a
 * program finds just the symbols and versions that it would have found, by any route. One
 * trampoline serves every function, whatever its parameters. See urlast-hook(7). */
#ifndef ADAPTERS_COMMON_HOOK_HOOK_H
#define ADAPTERS_COMMON_HOOK_HOOK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HOOK_LIBRARY "liburlast-hook.so"
/* The adapters to load when their backend is first called, separated by ':'. */
#define HOOK_VARIABLE "URLAST_HOOKS"

enum { HOOK_REGISTERS = 6, HOOK_STACK_WORDS = 16, HOOK_NAME_SIZE = 104 };

/* One function of a backend. The trampoline knows where the first four fields are. */
struct hook_slot {
    void *entry;     /* where its stub jumps: the trampoline, or `target` */
    void *target;    /* the function itself */
    const int *gate; /* while this points to other than 0, each call is offered for refusal */
    int watched;     /* `finish` also runs after a success */
    int planned;
    const struct hook_module *module; /* NULL while the slot is free */
    const char *symbol;
    char name[HOOK_NAME_SIZE]; /* as programs write it: cuMemAlloc for cuMemAlloc_v2 */
};

/* The trampoline's stack frame, and the caller's above it. */
struct hook_call {
    uint64_t outgoing[HOOK_STACK_WORDS];
    uint64_t registers[HOOK_REGISTERS];
    struct hook_slot *slot;
    uint64_t note; /* 0 at first; for the adapter's use */
    uint64_t results[2];
    uint64_t vectors[8][2];
    const void *frame_pointer;
    const void *caller;
    uint64_t incoming[];
};

struct hook_plan {
    bool bypassed; /* the function returns no status, so calls go straight to it */
    bool watched;
    const int *gate; /* NULL if the call is never refused */
};

/* An adapter's side. errno is put back after each of these. */
struct hook_client {
    /* Runs before a function's first call, perhaps on several threads at once. */
    struct hook_plan (*plan)(const char *name);
    /* Returns true to have `*code` returned in place of making the call. */
    bool (*refuse)(struct hook_call *call, int *code);
    /* Runs after a call that returned other than 0, unless the backend called itself. */
    void (*finish)(struct hook_call *call, int code);
};

struct hook_engine {
    /* Hooks the adapter's libraries, both those in the process and those loaded later. Returns
     * NULL, or what stopped it. */
    const char *(*connect)(const char *adapter, const struct hook_client *client);
    /* Visits the name of each hooked function of the adapter's libraries. */
    void (*visit_names)(const char *adapter, void (*visit)(const char *name));
    /* A frame that resumes at such an address is a struct hook_call, from its stack pointer up. */
    bool (*is_return_address)(const void *address);
};

__attribute__((visibility("default"))) const struct hook_engine *urGetHookEngine(void);

#endif

/* The frame of an adapter whose backend is a set of C functions that return a status. The adapter
 * defines `backend`; capture.c and report.c do the rest. */
#ifndef ADAPTERS_COMMON_BACKEND_H
#define ADAPTERS_COMMON_BACKEND_H

#include "base/base.h"
#include "common/arguments.h"
#include "hook/hook.h"

#include <urlast/adapter.h>
#include <urlast/build_log.h>

/* For tables of X(function, shape); see arguments.h. */
#define CALL_NAME(function, shape) #function,
#define CALL_SHAPE(function, shape) {#function, shape},
#define REFUSABLE(calls) ((const char *const[]){calls(CALL_NAME) NULL})

struct call_shape {
    const char *name;
    const char *shape;
};

/* A failure while it is being explained. */
struct report {
    ur_failure_t failure;              /* `code_set` is never NULL */
    const struct arguments *arguments; /* NULL outside a hook */
    const struct hook_call *call;      /* NULL outside the trampoline */
    const void *object;                /* from a check macro, or NULL */
    char *findings;
    char *log;
};

/* A function that gives the address of another, with the positions of its two arguments. */
struct address_lookup {
    const char *call;
    int name, address;
    bool is_probe; /* programs ask it for what a backend may well lack */
};

extern HIDDEN const struct backend {
    const struct hook_library *libraries;
    const struct address_lookup *lookups; /* ending with a NULL call */
    const struct call_shape *shapes;      /* ending with a NULL name */
    /* Changes the plan for a function, before its first call. */
    void (*plan)(const struct hook_slot *slot, struct hook_plan *plan);
    /* Sees each call that is watched or fails, and returns false if it is not to be reported. May
     * be NULL. */
    bool (*finish)(const struct hook_call *call, const struct arguments *arguments, int code);
    /* As in struct hook_client. May be NULL. */
    void (*notice)(const char *name, const void *caller);
    /* Sets the platform, and adds the findings and the log. */
    void (*explain)(struct report *report);
} backend;

/* ---- capture.c ---- */

const struct hook_client *capture_client(void);
ur_result_t capture_enable(void);
ur_result_t capture_prepare_launch(void);
/* A function of a library in the process, whose calls are not captured; or NULL. */
void *capture_function(const char *library, const char *name);
/* Returns "" for a function that is in no table. */
const char *capture_shape(const char *name);
/* The set whose prefix is the longest that `name` begins with. */
const ur_code_set_t *capture_code_set(const char *name);
bool capture_lists(const char *const *names, const char *name);
/* Says whether this adapter itself made a call, which is then none of the program's failures. */
bool capture_is_own(const void *caller);

/* ---- report.c ---- */

bool report_is_failure(const ur_code_set_t *set, int64_t native);
/* Explains and records the failure, frees the texts, and returns the unified result. */
ur_result_t report_failure(struct report *report);
/* An adapter's `check_failed`. */
ur_result_t report_check(const ur_failure_t *failure, const void *object);
/* Declines, for `probe`, with the explanation of a code that `call` returned. */
ur_result_t report_decline(const char *call, int code);

/* Adds something that was checked. It takes the place of the code's usual causes. */
void report_finding(struct report *report, const char *format, ...) URLAST_PRINTF(2, 3);
/* Adds a finding if the variable is set. */
void report_variable(struct report *report, const char *name);
/* Adds a finding if the kernel driver's device file cannot be opened. */
void report_device_file(struct report *report, const char *path);
/* Attaches the log of the check macro's ur_build_log_t, or that of the hooked call's 'l' argument,
 * read by the named functions of the library that was called. */
void report_build_log(struct report *report, const char *get_size, const char *get_text);
/* Returns room for a log of `size` bytes, zeroed and terminated; or NULL. */
char *report_allocate_log(struct report *report, size_t size);

/* Returns the adapter's one block for this thread, zeroed at first; or NULL. */
void *report_thread_state(size_t size);

/* Adds the one platform of a backend that has no handle for it, and returns it. */
ur_platform_handle_t report_static_platform(const char *name);

#endif

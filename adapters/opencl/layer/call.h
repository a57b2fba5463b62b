/* One call through the layer: its row of the table, and the values it was given. */
#ifndef ADAPTERS_OPENCL_LAYER_CALL_H
#define ADAPTERS_OPENCL_LAYER_CALL_H

#include "opencl/state/tracked.h"

enum role {
    ROLE_NUMBER,
    ROLE_SIGNED,
    ROLE_SIZE,
    ROLE_CONSTANT,
    ROLE_FLAGS, /* `detail` is an enum flag_set */
    ROLE_BLOCKING,
    ROLE_POINTER,
    ROLE_STRING,
    ROLE_TRIPLE,    /* three sizes */
    ROLE_RANGE,     /* work_dim sizes */
    ROLE_HANDLE,    /* `detail` is an enum kind, here and in the next three */
    ROLE_LIST,      /* an array, of handles unless KIND_NONE; its count comes before it */
    ROLE_WAIT_LIST, /* the same */
    ROLE_RESULTS,   /* an array to fill, between its capacity and a pointer for the count */
    ROLE_CALLBACK,  /* its user_data comes after it */
    ROLE_EVENT_RESULT
};

enum flag_set { FLAGS_DEVICE, FLAGS_QUEUE, FLAGS_MEMORY, FLAGS_MAP, FLAGS_MIGRATION };

struct parameter {
    const char *name;
    unsigned char role, detail;
    bool required; /* it may not be NULL */
};

union value {
    uint64_t number;
    void *pointer;
};

struct call;
struct why;

struct entry {
    const char *name;
    const struct parameter *parameters; /* without errcode_ret */
    size_t count;
    enum kind makes; /* what it returns */
    bool makes_user_event;
    bool sets_argument;                /* its first two parameters are a kernel and an index */
    bool launches;                     /* its first two parameters are a queue and a kernel */
    bool no_code;                      /* it fails by returning NULL */
    void (*before)(struct call *call); /* may change the values */
    void (*after)(struct call *call);  /* runs after a success */
    void (*undo)(
        struct call *call); /* runs after a failure of the driver, before it is explained */
    /* Fills in what a failure of the driver would, besides the code. */
    void (*refused)(struct call *call);
    void (*explain)(struct why *why);
    /* For a query, which can be asked again with other values. */
    cl_int (*repeat)(void *function, const union value *values);
};

static inline bool entry_enqueues(const struct entry *entry)
{
    return entry->parameters[entry->count - 1].role == ROLE_EVENT_RESULT;
}

struct call {
    const struct entry *entry;
    union value *values;
    void *function; /* the driver's */
    void *result;
    cl_int code;
    union { /* for `before` to use */
        uint64_t mark;
        cl_uint count;
        cl_event event;
        void *closure;
    } spare;
};

/* None of these changes errno. */
void call_prepare(struct call *call);
/* Returns true, with the code set, if fault injection fails the call. */
bool call_refuse(struct call *call);
void call_succeeded(struct call *call);
void call_failed(struct call *call);
/* The same for a wrapper that has made no struct call. Returns `code`. */
cl_int call_failed_with(const struct entry *entry, union value *values, void *function,
                        cl_int code);

/* Records a failure that the hook saw. */
void call_report(const char *name, cl_platform_id platform, cl_int code, uint32_t flags,
                 const char *detail);

/* The value of the parameter with that name, or of the first with that role; NULL with none. */
union value *call_named(const struct call *call, const char *name);
union value *call_with_role(const struct call *call, enum role role);
/* These give 0 where there is no such parameter. */
uint64_t call_number(const struct call *call, const char *name);
void *call_pointer(const struct call *call, const char *name);

#endif

/* The objects that the program holds, by handle. An explanation queries only handles found here,
 * since drivers crash on others, and finds here what no query gives. */
#ifndef ADAPTERS_OPENCL_STATE_OBJECTS_H
#define ADAPTERS_OPENCL_STATE_OBJECTS_H

#include "opencl/driver.h"

enum kind {
    KIND_NONE,
    KIND_PLATFORM,
    KIND_DEVICE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_MEMORY, /* any of the next three */
    KIND_BUFFER,
    KIND_IMAGE,
    KIND_PIPE,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
    KIND_COMMAND_BUFFER,
    KIND_ALLOCATION, /* SVM or USM; its address is the handle */
    KIND_COUNT
};

static inline bool kind_is_memory(enum kind kind)
{
    return kind >= KIND_MEMORY && kind <= KIND_PIPE;
}

enum { KERNEL_NAME_SIZE = 128 };

struct command {
    const char *call;              /* NULL for none */
    char kernel[KERNEL_NAME_SIZE]; /* "" unless it is a launch */
};

/* Tells an object from a later one at the same address. */
struct identity {
    const void *handle;
    uint64_t serial;
};

/* A mapping of a memory object, or a command that waits for a user event. */
struct attachment {
    struct attachment *next;
    union {
        struct {
            const char *pointer;
            size_t offset, size; /* size is 0 for an image */
            cl_map_flags flags;
        } mapping;
        struct {
            struct identity queue;
            cl_event event; /* the layer holds a reference */
            cl_int gate_status;
            struct command command;
        } waiter;
    };
};

struct object {
    struct object *next;
    void *handle;
    uint64_t serial;
    enum kind kind;
    bool root;           /* a platform or root device, which lasts for ever */
    unsigned references; /* the program's own */
    cl_platform_id platform;
    cl_context context;
    cl_device_id device; /* of a queue, or of a command buffer's queue */
    void *parent;        /* the object it was made from, which may be gone */
    /* The call that made it, with the name if it is a kernel or a launch. For a queue: the last
     * launch since it was finished. */
    struct command command;
    struct attachment *attachments;
    size_t size; /* of an allocation, or of a buffer with memory of its own */
    union {
        cl_uint arguments;                 /* of a kernel */
        const void *unmapped;              /* the pointer that a memory object last gave up */
        cl_sync_point_khr last_sync_point; /* the highest that a command buffer gave out */
        struct identity gate;              /* a user event that an event's command waits for */
    };
    cl_int status; /* that a user event was given */
    cl_uint holds; /* the references that waiters have to an event */
    bool failed;   /* a command on the queue waited for a user event that failed */
    bool profiled; /* of a queue, and of the events that it gives */
    bool user_event;
    /* A user event is set, another event's failure is reported, or a command buffer is final. */
    bool settled;
};

/* Adds a copy with one reference, in place of any older object at that address. Out of memory, the
 * handle stays unknown. */
void objects_add(const struct object *object);
/* Returns the object, or NULL. Either way objects_unlock must follow, with no other call of this
 * module or of the driver between. */
struct object *objects_lock(const void *handle);
void objects_unlock(const void *handle);
/* Copies the object, without its attachments. With none, it returns false and zeroes `copy`. */
bool objects_get(const void *handle, struct object *copy);

/* Taken before a release, since the driver may give the address to another thread at once. */
uint64_t objects_mark(const void *handle);
/* Drops a reference, unless the object is newer than `mark`. Returns whether it was the last; if
 * so, the caller gets any waiters that it had. `waiters` may be NULL for other kinds of object. */
bool objects_release(const void *handle, uint64_t mark, struct attachment **waiters);
/* The kind of a handle that was released lately, or KIND_NONE. */
enum kind objects_released_kind(const void *handle);

/* Visits every object, under a lock. The visitor returns true to remove it. */
void objects_visit(bool (*visit)(const struct object *object, void *data), void *data);

/* How many user events are not yet set, and how many allocations there are. */
extern _Atomic size_t objects_open_user_events, objects_allocations;

#endif

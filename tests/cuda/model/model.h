/* A libcuda.so.1 with one GPU that does not exist. Its codes and limits are those of NVIDIA's
 * documentation for compute capability 8.6, but a test on it shows only that urlast explains them.
 * It has no lock: a program must call it from one thread at a time.
 *
 * A module is PTX text. Each kernel stores through its first argument, and so faults unless that is
 * in an allocation. The fault shows at the first wait that covers the kernel. */
#ifndef TESTS_CUDA_MODEL_MODEL_H
#define TESTS_CUDA_MODEL_MODEL_H

#include "cuda/model/driver_api.h"

#include <pthread.h>
#include <stdbool.h>

enum { BAD_VALUE = 1, BAD_CONTEXT = 201, BAD_HANDLE = 400, BAD_STATE = 401, BAD_ADDRESS = 700 };
enum { MOST_SHARED = 99 << 10, USUAL_SHARED = 48 << 10, REGISTERS = 65536, PROCESSORS = 20 };

enum sort { GONE, CONTEXT, DEVICE_MEMORY, HOST_MEMORY, MODULE, KERNEL, STREAM, EVENT, GRAPH };

struct thing {
    enum sort sort;
    unsigned flags;
    handle context,
        parent; /* a kernel's module; the stream whose capture a stream or event is in */
    uint64_t start, size;
    const char *text;
    int threads, registers, shared;
    int fault;   /* of a context, once it is reported */
    int pending; /* the fault that a wait for this stream or event will report */
    bool is_recorded, is_spoiled, has_loose_work;
    pthread_t capturer;
};

extern struct thing things[];
extern size_t thing_count;
extern _Thread_local handle current;

#define FOR_EACH_THING(each, wanted) \
    for (handle(each) = things; (each) < things + thing_count; (each)++) \
        if ((each)->sort == (wanted))
#define PASS_ON(step) \
    do { \
        int passed_on = (step); \
        if (passed_on) \
            return passed_on; \
    } while (0)

handle make(enum sort sort);
bool is(handle thing, enum sort sort);
/* The code for a call that needs the current context. */
int context_status(void);
bool is_allocated(uint64_t start, size_t size);
/* For a call that no capture of this thread allows. */
int forbid_capture(void);
/* Queues work. A default stream becomes the context, which stands for it. */
int enqueue(handle *stream);

#endif

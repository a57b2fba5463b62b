/* A tracer in the loader's tracing layer. It also sees calls made through the loader's dispatch
 * tables, as a statically linked loader makes them, which pass no exported function. */
#include "level_zero/level_zero.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CALLBACK_COUNT = 512, EPILOGUE = 1, TRACER_DESCRIPTION = 1 };

/* Every function's parameter block is a row of pointers to its arguments. */
typedef void callback(const void *const *parameters, int code, void *data, void **call_data);

static struct traced_call {
    char name[HOOK_NAME_SIZE];
    const char *shape;
    bool destroys;
} calls[CALLBACK_COUNT];
static int changes_objects[CALLBACK_COUNT];
static size_t call_count;
static void *tracer;

/* In this model its first use needs no memory. */
static _Thread_local struct {
    const struct traced_call *recorded;
    bool muted;
} thread __attribute__((tls_model("initial-exec")));

bool tracer_mute(bool muted)
{
    bool before = thread.muted;

    thread.muted = muted;
    return before;
}

bool tracer_saw(const char *name)
{
    const struct traced_call *call = thread.recorded;

    thread.recorded = NULL;
    return call && strcmp(call->name, name) == 0;
}

__attribute__((noinline)) static void finish(const void *const *parameters, int code, size_t index)
{
    const struct traced_call *call = &calls[index];
    struct arguments arguments = {call->shape, parameters};

    if (code == 0 ? drivers_count() < 2 : !report_is_failure(&level_zero_codes, code))
        return;

    int saved_errno = errno;

    if (code == 0 && call->destroys) {
        drivers_forget(arguments_pointer(&arguments, 0));
    } else if (code == 0) {
        drivers_adopt(&arguments);
    } else if (!thread.muted) {
        report_failure(&(struct report){.failure = {.code_set = &level_zero_codes,
                                                    .native = code,
                                                    .flags = UR_RECORD_HOOKED,
                                                    .call = call->name},
                                        .arguments = &arguments});
        thread.recorded = call;
    }
    errno = saved_errno;
}

/* The layer does not tell a callback which function it follows, so each needs its own. Their
 * numbers are octal. */
#define TIMES_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define TIMES_64(X, n) \
    TIMES_8(X, n##0) \
    TIMES_8(X, n##1) \
    TIMES_8(X, n##2) \
    TIMES_8(X, n##3) TIMES_8(X, n##4) TIMES_8(X, n##5) TIMES_8(X, n##6) TIMES_8(X, n##7)
#define TIMES_512(X) \
    TIMES_64(X, 00) \
    TIMES_64(X, 01) \
    TIMES_64(X, 02) TIMES_64(X, 03) TIMES_64(X, 04) TIMES_64(X, 05) TIMES_64(X, 06) TIMES_64(X, 07)
#define DEFINE_EPILOGUE(n) \
    static void epilogue_##n(const void *const *parameters, int code, void *data, \
                             void **call_data) \
    { \
        (void)data, (void)call_data; \
        if (__builtin_expect(code | changes_objects[n], 0)) \
            finish(parameters, code, n); \
    }
#define NAME_EPILOGUE(n) epilogue_##n,

TIMES_512(DEFINE_EPILOGUE)

static callback *const epilogues[CALLBACK_COUNT] = {TIMES_512(NAME_EPILOGUE)};

static void trace(const char *name)
{
    char registrar[HOOK_NAME_SIZE + 32];
    size_t length = strlen(name);

    snprintf(registrar, sizeof registrar, "zelTracer%sRegisterCallback", name + strlen("ze"));

    int (*add_callback)(void *, int, callback *) = library_symbol(&level_zero_loader, registrar);

    /* The calls that start the loader always pass through its exported functions. */
    if (!add_callback || call_count == CALLBACK_COUNT || !level_zero_is_captured(name) ||
        strncmp(name, "zeInit", 6) == 0)
        return;

    struct traced_call *call = &calls[call_count];

    memcpy(call->name, name, length + 1);
    call->shape = capture_shape(name);
    call->destroys = length > 7 && strcmp(name + length - 7, "Destroy") == 0;
    changes_objects[call_count] =
        call->destroys || strstr(call->shape, ":h") || strstr(call->shape, "_ :n");
    add_callback(tracer, EPILOGUE, epilogues[call_count++]);
}

/* The layer leaks its list of tracers unless that is empty, which a leak checker would blame on
 * the program. The exported functions stay hooked. */
static void stop(void)
{
    int (*set_enabled)(void *, uint8_t) = library_symbol(&level_zero_loader, "zelTracerSetEnabled");

    set_enabled(tracer, false);
}

void tracer_start(bool layer_is_on)
{
    static bool started;
    static struct {
        int type;
        const void *next;
        void *data;
    } description = {TRACER_DESCRIPTION, NULL, &description};

    if (__atomic_exchange_n(&started, true, __ATOMIC_ACQ_REL))
        return;

    int (*enable_layer)(void) = library_symbol(&level_zero_loader, "zelEnableTracingLayer");
    int (*create)(const void *, void **) = library_symbol(&level_zero_loader, "zelTracerCreate");
    int (*set_enabled)(void *, uint8_t) = library_symbol(&level_zero_loader, "zelTracerSetEnabled");

    if (!layer_is_on && enable_layer)
        enable_layer();
    if (!create || !set_enabled || create(&description, &tracer) != 0) {
        UR_LOG(UR_LOGGER_LEVEL_INFO,
               "the tracing layer is off, so only the loader's exported functions are hooked");
        return;
    }
    urGetHookEngine()->visit_names("level_zero", trace);
    if (set_enabled(tracer, true) == 0)
        atexit(stop);
}

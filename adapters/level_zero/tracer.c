#include "level_zero/tracer.h"

#include "elf/library.h"
#include "elf/loaded.h"
#include "hooked/hooked.h"
#include "level_zero/drivers.h"

enum { CALLBACK_COUNT = 512, EPILOGUE = 1, TRACER_DESCRIPTION = 1 };

/* Every function's parameter block is a row of pointers to its arguments. */
typedef void callback(const void *const *parameters, int code, void *data, void **call_data);

static struct traced_call {
    char name[HOOK_NAME_SIZE];
    const struct function *function;
    bool destroys;
} calls[CALLBACK_COUNT];
static int changes_objects[CALLBACK_COUNT];
static size_t call_count;
static void *tracer;
static struct library pinned = LIBRARY(ZE_LOADER);

static atomic_bool is_needed, has_failed;

static _Atomic(const struct explainer *) explainer;
static _Atomic(const struct function *const *) functions;

/* The index, plus 1, of the call whose failure this thread's tracer recorded last. */
static THREAD_LOCAL uint16_t recorded;

bool tracer_is_requested(void)
{
    const char *value = getenv(TRACING_VARIABLE);

    return value && strcmp(value, "1") == 0;
}

void tracer_prepare(const struct explainer *given, const struct function *const *table)
{
    functions = table;
    explainer = given;
}

bool tracer_saw(const char *name)
{
    size_t last = recorded;

    recorded = 0;
    return last && strcmp(calls[last - 1].name, name) == 0;
}

/* Of a function that is in no table, only the first argument is read. */
static void copy_arguments(uint64_t words[HOOK_MOST_WORDS], const struct function *function,
                           const void *const *parameters)
{
    if (!function->count)
        memcpy(words, parameters[0], sizeof *words);
    for (size_t i = 0; i < function->count; i++)
        memcpy((char *)words + function->parameters[i].offset, parameters[i],
               function->parameters[i].size);
}

static OUT_OF_LINE void finish(const void *const *parameters, int code, size_t index)
{
    if (code == 0 ? drivers_count() < 2
                  : drivers_probing || !code_is_failure(&level_zero_codes, code))
        return;

    KEEP_ERRNO;
    const struct traced_call *traced = &calls[index];
    uint64_t words[HOOK_MOST_WORDS];
    const struct call call = {.function = traced->function,
                              .name = traced->name,
                              .arguments = words,
                              .code_set = &level_zero_codes,
                              .code = code};

    copy_arguments(words, call.function, parameters);
    if (code != 0) {
        explain_failure(explainer, &call);
        recorded = (uint16_t)(index + 1);
    } else if (traced->destroys) {
        drivers_forget(&call);
    } else {
        drivers_adopt(&call);
    }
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

/* The loader exports zelTracerNAMERegisterCallback for each function zeNAME that it can trace. */
static void trace(const char *registrar)
{
    static const char start[] = "zelTracer", end[] = "RegisterCallback";
    const char *stem_end = strstr(registrar, end);

    if (strncmp(registrar, start, strlen(start)) != 0 || !stem_end || call_count == CALLBACK_COUNT)
        return;

    int (*add_callback)(void *, int, callback *) = hooked_function(ZE_LOADER, registrar);
    struct traced_call *call = &calls[call_count];
    const char *name = call->name, *stem = registrar + strlen(start);

    snprintf(call->name, sizeof call->name, "ze%.*s", (int)(stem_end - stem), stem);

    size_t length = strlen(name);

    call->function = function_find(functions, name);
    /* The calls that start the loader always pass through its exported functions. A registrar that
     * is for no function, such as the one for extensions, has other parameters. */
    if (!add_callback || !hooked_function(ZE_LOADER, name) || call->function->no_status ||
        call->function->unrecorded || strncmp(name, "zeInit", 6) == 0)
        return;
    call->destroys = length > 7 && strcmp(name + length - 7, "Destroy") == 0;
    changes_objects[call_count] = call->destroys || drivers_can_adopt(call->function);
    add_callback(tracer, EPILOGUE, epilogues[call_count++]);
}

/* The layer leaks its list of tracers unless that is empty, which a leak checker would blame on
 * the program. The exported functions stay hooked. */
static void stop(void)
{
    int (*set_enabled)(void *, uint8_t) = hooked_function(ZE_LOADER, "zelTracerSetEnabled");

    set_enabled(tracer, false);
}

static void tell_if_unseen(void)
{
    if (is_needed && has_failed)
        urlast_hook_unseen(&hooked_client, "the program calls it through the loader's tables, "
                                           "and the loader's tracing layer is off");
}

void tracer_need(void)
{
    is_needed = true;
    tell_if_unseen();
}

void tracer_start(void)
{
    static bool started;
    static struct {
        int type;
        const void *next;
        void *data;
    } description = {TRACER_DESCRIPTION, NULL, &description};

    if (!explainer || __atomic_exchange_n(&started, true, __ATOMIC_ACQ_REL))
        return;

    int (*enable_layer)(void) = hooked_function(ZE_LOADER, "zelEnableTracingLayer");
    int (*create)(const void *, void **) = hooked_function(ZE_LOADER, "zelTracerCreate");
    int (*set_enabled)(void *, uint8_t) = hooked_function(ZE_LOADER, "zelTracerSetEnabled");

    if (!tracer_is_requested() && enable_layer)
        enable_layer();
    if (!create || !set_enabled || create(&description, &tracer) != 0) {
        UR_LOG(UR_LOGGER_LEVEL_INFO,
               "the tracing layer is off, so only the loader's exported functions are hooked");
        has_failed = true;
        tell_if_unseen();
        return;
    }

    struct image loader;
    size_t count = loaded_find_library(&loader, ZE_LOADER) ? image_count_symbols(&loader) : 0;

    for (size_t i = 0; i < count; i++)
        trace(loader.strings + loader.symbols[i].st_name);
    /* The tracer lives in the loader, which must therefore stay. */
    if (library_is_loaded(&pinned) && set_enabled(tracer, true) == 0)
        atexit(stop);
}

#include "ur/runtime.h"

#include "elf/library.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PLATFORM_INFO_NAME = 1, ADAPTER_INFO_BACKEND = 0 };
/* The runtime's ur_backend_t. */
enum { KIND_LEVEL_ZERO = 1, KIND_OPENCL, KIND_CUDA, KIND_HIP, KIND_NATIVE_CPU, KIND_COUNT };

#define INTEL_FUNCTIONS(X) \
    X(urLoaderInit, uint32_t flags, void *config) \
    X(urAdapterGet, uint32_t capacity, ur_adapter_handle_t *adapters, uint32_t *count) \
    X(urAdapterGetInfo, ur_adapter_handle_t adapter, int name, size_t size, void *value, \
      size_t *size_out) \
    X(urAdapterGetLastError, ur_adapter_handle_t adapter, const char **message, int32_t *code) \
    X(urAdapterSetLoggerCallback, ur_adapter_handle_t adapter, ur_logger_callback_t callback, \
      void *user_data, ur_logger_level_t level) \
    X(urPlatformGet, ur_adapter_handle_t adapter, uint32_t capacity, \
      ur_platform_handle_t *platforms, uint32_t *count) \
    X(urPlatformGetInfo, ur_platform_handle_t platform, int name, size_t size, void *value, \
      size_t *size_out) \
    X(urPlatformGetNativeHandle, ur_platform_handle_t platform, void **native)

/* Threads that start it at once each build one of these, and the first to finish is kept. */
struct runtime {
#define MEMBER(name, ...) ur_result_t (*(name))(__VA_ARGS__);
    INTEL_FUNCTIONS(MEMBER)
    struct backend backends[BRIDGE_SOURCES];
    uint32_t backend_count;
    _Atomic uint64_t started_at;
};

static struct library loader = LIBRARY("libur_loader.so.0");
static _Atomic(struct runtime *) started;

static struct library sycl = LIBRARY("libsycl.so");
/* Never read. Only C++ could free this, so it is kept where a leak checker finds it. */
static void *_Atomic sycl_platforms __attribute__((used));

/* For each kind that urlast has an adapter for, that adapter's name and the runtime's adapter. */
static struct native {
    const char *name;
    struct library intel_adapter;
} natives[KIND_COUNT] = {
    [KIND_LEVEL_ZERO] = {"level_zero", LIBRARY("libur_adapter_level_zero.so.0")},
    [KIND_OPENCL] = {"opencl", LIBRARY("libur_adapter_opencl.so.0")},
    [KIND_CUDA] = {"cuda", LIBRARY("libur_adapter_cuda.so.0")},
    [KIND_HIP] = {"hip", LIBRARY("libur_adapter_hip.so.0")},
};

ur_result_t runtime_choose(const char *path)
{
    if (library_is_loaded(&loader))
        return ur_link.loader->decline(
            UR_RESULT_ERROR_INVALID_OPERATION,
            "cannot use %s: a Unified Runtime loader is already in the process", path);

    void *handle = ur_link.loader->open_library(path);

    __atomic_store_n(&loader.handle, handle, __ATOMIC_RELEASE);
    return handle ? UR_RESULT_SUCCESS : UR_RESULT_ERROR_INVALID_BINARY;
}

/* This also keeps out older loaders, whose urPlatformGet takes other parameters: the logger's
 * callback came after that change. */
static ur_result_t find_functions(struct runtime *runtime)
{
#define FIND(name, ...) \
    if (!(runtime->name = (ur_result_t(*)(__VA_ARGS__))library_symbol(&loader, #name))) \
        return ur_link.loader->decline( \
            UR_RESULT_ERROR_UNSUPPORTED_VERSION, \
            "the Unified Runtime loader has no %s; this bridge needs 0.12 as in DPC++ 2025.3", \
            #name);
    INTEL_FUNCTIONS(FIND)
    return UR_RESULT_SUCCESS;
}

static ur_result_t decline_call(const char *call, ur_result_t result)
{
    return ur_link.loader->decline(result, "Unified Runtime's %s failed with %s", call,
                                   urGetResultName(result));
}

/* Switches on the capture beneath one kind of backend, unless that was tried already. */
static void hook_native(struct backend hooked[KIND_COUNT], uint32_t kind)
{
    const char *name = natives[kind].name;
    struct backend *backend = &hooked[kind];

    if (backend->native || *backend->uncaptured)
        return;
    if (urFindAdapter(name, &backend->native) != UR_RESULT_SUCCESS ||
        urEnableCapture(backend->native) != UR_RESULT_SUCCESS)
        snprintf(backend->uncaptured, sizeof backend->uncaptured,
                 "failures of %s are not captured: %s", name, urGetLoaderError());
}

/* The runtime heeds only the first urLoaderInit, and SYCL passes it the layers that the program
 * needs, such as the device sanitizer's. So in a SYCL program, SYCL must be the one to start it. */
static void let_sycl_start_the_runtime(struct backend hooked[KIND_COUNT])
{
    /* A std::vector, which is returned as this struct is. */
    struct vector {
        void *begin, *end, *capacity;
    };
    struct vector (*get_platforms)(void) =
        (struct vector(*)(void))library_symbol(&sycl, "_ZN4sycl3_V18platform13get_platformsEv");

    if (!get_platforms)
        return;
    /* SYCL also starts the drivers, and these two hooks must be on before theirs start. */
    hook_native(hooked, KIND_LEVEL_ZERO);
    hook_native(hooked, KIND_OPENCL);
    sycl_platforms = get_platforms().begin;
}

static ur_result_t find_backends(struct runtime *runtime)
{
    struct backend hooked[KIND_COUNT] = {0};
    ur_adapter_handle_t adapters[BRIDGE_SOURCES];
    uint32_t count = 0;

    let_sycl_start_the_runtime(hooked);

    ur_result_t result = runtime->urLoaderInit(0, NULL);

    if (result != UR_RESULT_SUCCESS)
        return decline_call("urLoaderInit", result);
    /* The loader has now mapped its adapters, and urAdapterGet will start their drivers. */
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        if (natives[kind].name && library_is_loaded(&natives[kind].intel_adapter))
            hook_native(hooked, kind);
    result = runtime->urAdapterGet(0, NULL, &count);
    count = count < BRIDGE_SOURCES ? count : BRIDGE_SOURCES;
    if (result == UR_RESULT_SUCCESS && count > 0)
        result = runtime->urAdapterGet(count, adapters, NULL);
    if (result != UR_RESULT_SUCCESS)
        return decline_call("urAdapterGet", result);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = 0;

        runtime->urAdapterGetInfo(adapters[i], ADAPTER_INFO_BACKEND, sizeof kind, &kind, NULL);
        if (kind < KIND_COUNT && natives[kind].name) {
            /* An adapter that is linked into the loader was not seen above. */
            hook_native(hooked, kind);
            runtime->backends[i] = hooked[kind];
        } else {
            snprintf(runtime->backends[i].uncaptured, sizeof runtime->backends[i].uncaptured,
                     "failures of Unified Runtime's backend %u are not captured: urlast has no "
                     "adapter for what lies beneath it",
                     (unsigned)kind);
        }
        runtime->backends[i].kind = kind;
        runtime->backends[i].intel = adapters[i];
    }
    runtime->backend_count = count;
    return UR_RESULT_SUCCESS;
}

static ur_result_t add_platforms(const struct runtime *runtime, unsigned source, uint32_t *total)
{
    ur_adapter_handle_t adapter = runtime->backends[source].intel;
    uint32_t kind = runtime->backends[source].kind;
    ur_platform_handle_t platforms[BRIDGE_PLATFORMS];
    ur_result_t result = UR_RESULT_SUCCESS;
    uint32_t count = 0;

    /* An adapter with no driver fails here, which is no reason to give up on the others. */
    if (runtime->urPlatformGet(adapter, 0, NULL, &count) != UR_RESULT_SUCCESS)
        count = 0;
    count = count < BRIDGE_PLATFORMS ? count : BRIDGE_PLATFORMS;
    if (count > 0 && (result = runtime->urPlatformGet(adapter, count, platforms, NULL)))
        return decline_call("urPlatformGet", result);
    for (uint32_t i = 0; i < count && result == UR_RESULT_SUCCESS; i++) {
        char name[256] = "";
        void *native = NULL;

        runtime->urPlatformGetInfo(platforms[i], PLATFORM_INFO_NAME, sizeof name - 1, name, NULL);
        /* The other backends have no such handle, and Native CPU logs an error if it is asked. */
        if (kind == KIND_LEVEL_ZERO || kind == KIND_OPENCL)
            runtime->urPlatformGetNativeHandle(platforms[i], &native);
        result = bridge_add_platform(source, platforms[i], native, name);
    }
    *total += count;
    return result;
}

static ur_result_t start_once(void)
{
    if (started)
        return UR_RESULT_SUCCESS;

    struct runtime *runtime = calloc(1, sizeof *runtime);

    if (!runtime)
        return ur_link.loader->decline(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
                                       "starting Unified Runtime: out of memory");

    ur_result_t result = library_open(&loader);

    if (result == UR_RESULT_SUCCESS)
        result = find_functions(runtime);
    if (result == UR_RESULT_SUCCESS)
        result = find_backends(runtime);
    runtime->started_at = UINT64_MAX;
    if (result != UR_RESULT_SUCCESS ||
        !atomic_compare_exchange_strong(&started, &(struct runtime *){NULL}, runtime))
        free(runtime);
    return result;
}

ur_result_t runtime_start(void)
{
    ur_result_t result = start_once();
    uint32_t total = 0;

    if (result != UR_RESULT_SUCCESS)
        return result;
    for (unsigned source = 0; source < started->backend_count && result == UR_RESULT_SUCCESS;
         source++)
        result = add_platforms(started, source, &total);
    atomic_compare_exchange_strong(&started->started_at, &(uint64_t){UINT64_MAX}, urMarkJournal());
    if (result == UR_RESULT_SUCCESS && total == 0)
        return ur_link.loader->decline(UR_RESULT_ERROR_UNINITIALIZED,
                                       "none of Unified Runtime's %u adapters has a platform",
                                       (unsigned)started->backend_count);
    return result;
}

const struct backend *runtime_backend(unsigned source)
{
    return started && source < started->backend_count ? &started->backends[source] : NULL;
}

uint64_t runtime_started_at(void)
{
    return started ? started->started_at : UINT64_MAX;
}

const char *runtime_last_error(const struct backend *backend, int32_t *code)
{
    const char *text = NULL;

    *code = 0;
    started->urAdapterGetLastError(backend->intel, &text, code);
    return text ? text : "";
}

enum numbering runtime_numbering(const struct backend *backend, int32_t code)
{
    switch (backend->kind) {
    case KIND_LEVEL_ZERO:
        return NUMBERING_NATIVE;
    case KIND_OPENCL:
        /* This adapter gives both. OpenCL's errors are negative, and the runtime's positive. */
        return code > 0 ? NUMBERING_UR : NUMBERING_NATIVE;
    case KIND_CUDA:
    case KIND_HIP:
    case KIND_NATIVE_CPU:
        return NUMBERING_UR;
    default:
        return NUMBERING_UNKNOWN;
    }
}

static void forward_line(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)user_data;
    /* The runtime logs its deprecation notices at the level that means "always". */
    level = level == UR_LOGGER_LEVEL_QUIET ? UR_LOGGER_LEVEL_WARN : level;
    UR_LOG(level, "%s", message);
}

static void drop_line(ur_logger_level_t level, const char *message, void *user_data)
{
    (void)level, (void)message, (void)user_data;
}

ur_result_t runtime_forward_log(ur_logger_level_t level)
{
    /* The runtime ignores a NULL callback, and would go on calling the old one. */
    ur_logger_callback_t callback = level == UR_LOGGER_LEVEL_QUIET ? drop_line : forward_line;
    ur_result_t result = start_once();

    for (unsigned source = 0; result == UR_RESULT_SUCCESS && source < started->backend_count;
         source++)
        if ((result = started->urAdapterSetLoggerCallback(started->backends[source].intel, callback,
                                                          NULL, level)))
            decline_call("urAdapterSetLoggerCallback", result);
    return result;
}

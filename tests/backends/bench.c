/* What the hooks and the check macros add to a call that succeeds. */
#include "backends/test_cuda.h"
#include "bench/harness.h"

#include <dlfcn.h>
#include <level_zero/layers/zel_tracing_api.h>
#include <level_zero/layers/zel_tracing_register_cb.h>
#include <level_zero/ze_ddi.h>
#include <stdlib.h>
#include <urlast/cuda.h>

typedef int integer_query(int *);
typedef int comgr_query(size_t *);

static void *function_in(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);

    return handle ? dlsym(handle, name) : NULL;
}

static void enable_capture(const char *name)
{
    ur_adapter_handle_t adapter;

    if (urFindAdapter(name, &adapter) || urEnableCapture(adapter)) {
        fprintf(stderr, "%s\n", urGetLoaderError());
        exit(EXIT_FAILURE);
    }
}

static int integer;
static size_t size;
static ze_driver_handle_t driver;
static ze_api_version_t version;

BENCH_LOOP(ask_integer, BENCH_USE(((integer_query *)argument)(&integer)))
BENCH_LOOP(check_integer, BENCH_USE(UR_CHECK_CU(((integer_query *)argument)(&integer))))
BENCH_LOOP(ask_two_integers, BENCH_USE(((int (*)(int *, int *))argument)(&integer, &integer)))
BENCH_LOOP(ask_size, BENCH_USE(((comgr_query *)argument)(&size)))
BENCH_LOOP(ask_version, BENCH_USE(((ze_pfnDriverGetApiVersion_t)argument)(driver, &version)))
BENCH_LOOP(launch, BENCH_USE(((__typeof__(cuLaunchKernel) *)argument)(NULL, 1, 1, 1, 32, 1, 1, 0,
                                                                      NULL, NULL, NULL)))

BENCH_LOOP(succeed, BENCH_USE(((__typeof__(cuTestReturn) *)argument)(0)))
BENCH_LOOP(poll, BENCH_USE(((__typeof__(cuTestReturn) *)argument)(600)))
BENCH_LOOP(fail_with_reason, BENCH_USE(((__typeof__(cuInit) *)argument)(7)))

static struct subject {
    const char *adapter, *library, *function;
    void (*loop)(size_t, const void *);
    void *bare; /* an address taken before capture is on stays the function's own */
} subjects[] = {
    {"cuda", "libcuda.so.1", "cuDriverGetVersion", ask_integer, NULL},
    {"cuda", TEST_DRIVER, "cuLaunchKernel", launch, NULL},
    {"cuda", TEST_DRIVER, "cuTestReturn", succeed, NULL},
    {"cuda", TEST_DRIVER, "cuTestReturn", poll, NULL},
    {"hip", "libamdhip64.so", "hiprtcVersion", ask_two_integers, NULL},
    {"hip", "libamd_comgr.so", "amd_comgr_get_isa_count", ask_size, NULL},
};

static void do_nothing(ze_driver_get_api_version_params_t *parameters, ze_result_t result,
                       void *data, void **call_data)
{
    (void)parameters, (void)result, (void)data, (void)call_data;
}

/* A tracer cannot be switched between rounds, so each side has a copy of the loader to itself. */
static void *start_other_loader(ze_driver_handle_t *other_driver)
{
    void *loader = dlmopen(LM_ID_NEWLM, "libze_loader.so.1", RTLD_NOW);
    zel_tracer_desc_t description = {ZEL_STRUCTURE_TYPE_TRACER_DESC, NULL, &integer};
    zel_tracer_handle_t tracer;
    uint32_t count = 1;

#define IN_LOADER(name) ((__typeof__(name) *)dlsym(loader, #name))
    if (!loader || IN_LOADER(zeInit)(0) || IN_LOADER(zeDriverGet)(&count, other_driver) ||
        IN_LOADER(zelTracerCreate)(&description, &tracer) ||
        IN_LOADER(zelTracerDriverGetApiVersionRegisterCallback)(tracer, ZEL_REGISTER_EPILOGUE,
                                                                do_nothing) ||
        IN_LOADER(zelTracerSetEnabled)(tracer, true))
        abort();
    return dlsym(loader, "zeDriverGetApiVersion");
}

static ze_driver_handle_t other_driver;
BENCH_LOOP(ask_other_version,
           BENCH_USE(((ze_pfnDriverGetApiVersion_t)argument)(other_driver, &version)))

static void bench_level_zero(void)
{
    void *traced_only = function_in("libze_loader.so.1", "zeDriverGetApiVersion");
    ur_adapter_handle_t adapter;

    enable_capture("level_zero");
    if (urFindAdapter("level_zero", &adapter) ||
        urGetPlatforms(adapter, 1, (ur_platform_handle_t *)&driver, NULL))
        abort();
    BENCH("level_zero hook: zeDriverGetApiVersion on the test driver",
          {.name = "hooked and traced",
           .loop = ask_version,
           .argument = function_in("libze_loader.so.1", "zeDriverGetApiVersion")},
          {.name = "our tracer alone", .loop = ask_version, .argument = traced_only},
          {.name = "a tracer that does nothing",
           .loop = ask_other_version,
           .argument = start_other_loader(&other_driver)});
}

int main(void)
{
    const struct subject *end = subjects + sizeof subjects / sizeof *subjects;
    char title[128];

    for (struct subject *subject = subjects; subject < end; subject++)
        subject->bare = function_in(subject->library, subject->function);
    BENCH("check macro: cuDriverGetVersion",
          {.name = "UR_CHECK_CU", .loop = check_integer, .argument = subjects[0].bare},
          {.name = "bare", .loop = ask_integer, .argument = subjects[0].bare});
    for (const struct subject *subject = subjects; subject < end; subject++) {
        enable_capture(subject->adapter);
        snprintf(title, sizeof title, "%s hook: %s%s", subject->adapter, subject->function,
                 subject->loop == poll ? ", giving \"not ready\"" : "");
        BENCH(title,
              {.name = "hooked",
               .loop = subject->loop,
               .argument = function_in(subject->library, subject->function)},
              {.name = "bare", .loop = subject->loop, .argument = subject->bare});
    }
    bench_level_zero();
    BENCH("cuda failure: cuInit with bad flags",
          {.name = "explained and recorded",
           .loop = fail_with_reason,
           .argument = function_in("libcuda.so.1", "cuInit")});
    return EXIT_SUCCESS;
}

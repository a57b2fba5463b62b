/* What the cuda adapter adds to the calls that it keeps state for. The hip adapter runs the same
 * code. */
#include "bench/harness.h"
#include "cuda/model/driver_api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <urlast/urlast.h>

enum { STRIDE = 512, MANY = 1000000 };

static struct driver {
    __typeof__(cuMemAlloc_v2) *allocate;
    __typeof__(cuMemFree_v2) *release;
    __typeof__(cuMemsetD32_v2) *fill;
    __typeof__(cuLaunchKernel) *launch;
} bare, hooked;

static void *library;
static handle kernel;
static atomic_bool has_company;
static _Thread_local uint64_t base = UINT64_C(1) << 40;

static struct driver look_up(void)
{
    return (struct driver){dlsym(library, "cuMemAlloc_v2"), dlsym(library, "cuMemFree_v2"),
                           dlsym(library, "cuMemsetD32_v2"), dlsym(library, "cuLaunchKernel")};
}

/* Successive addresses differ, so that they do not all share one bucket of a table. */
static void allocate_and_free(const struct driver *driver, size_t turn)
{
    uint64_t pointer;

    driver->allocate(&pointer, base + turn % 1024 * STRIDE);
    driver->release(pointer);
}

BENCH_LOOP(churn, allocate_and_free(argument, turn))
BENCH_LOOP(fill, BENCH_USE(((const struct driver *)argument)->fill(base, 0, 1)))
BENCH_LOOP(launch, BENCH_USE(((const struct driver *)argument)
                                 ->launch(kernel, 1, 1, 1, 32, 1, 1, 0, (handle)base, NULL, NULL)))

static void compare(const char *what, const char *when, void (*loop)(size_t, const void *))
{
    char title[128];

    snprintf(title, sizeof title, "cuda state: %s, %s", what, when);
    BENCH(title, {.name = "hooked", .loop = loop, .argument = &hooked},
          {.name = "bare", .loop = loop, .argument = &bare});
}

static void compare_all(const char *when)
{
    compare("a launch", when, launch);
    compare("an allocation and its free", when, churn);
}

static void hold(uint64_t first, uint64_t end)
{
    for (uint64_t pointer; first < end; first++)
        hooked.allocate(&pointer, (first + 1) * STRIDE);
}

static void *keep_company(void *unused)
{
    base *= 2;
    while (has_company) {
        launch(100, &hooked);
        churn(100, &hooked);
    }
    return unused;
}

int main(void)
{
    ur_adapter_handle_t adapter;
    pthread_t other;
    handle module;

    if (!(library = dlopen("libcuda.so.1", RTLD_NOW)))
        return EXIT_FAILURE;
    bare = look_up();
    if (urFindAdapter("cuda", &adapter) || urEnableCapture(adapter))
        return EXIT_FAILURE;
    hooked = look_up();
    ((__typeof__(cuModuleLoadData) *)dlsym(library, "cuModuleLoadData"))(&module, ".entry scale(");
    ((__typeof__(cuModuleGetFunction) *)dlsym(library, "cuModuleGetFunction"))(&kernel, module,
                                                                               "scale");
    compare("a fill", "which keeps none", fill);
    hold(0, 10);
    compare_all("among 10 objects");
    hold(10, MANY);
    compare_all("among 1,000,000");
    has_company = true;
    if (pthread_create(&other, NULL, keep_company, NULL))
        return EXIT_FAILURE;
    compare_all("while another thread does the same");
    has_company = false;
    return pthread_join(other, NULL);
}

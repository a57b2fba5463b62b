/* A thread's first query of a bridge, while the process has no memory. */
#include "core/fixture.h"
#include "memory/allocator.h"

static const struct bridge {
    const char *name, *option, *library, *setter;
    ur_result_t result;
} bridges[] =
    {
        {"pi", "plugin", "tests/libpi_small.so", "set_plugin_error", BAD_VALUE},
        {"ur", "loader", "tests/libur_small.so", "set_runtime_error",
         UR_RESULT_ERROR_ADAPTER_SPECIFIC},
},
  *bridge;

static ur_platform_handle_t platform;
static void (*set_error)(int32_t code, const char *message);
static size_t allowed;
static bool starved;

static void query_starved(size_t index)
{
    const char *message;

    (void)index;
    set_error(-30, "text");
    fail_allocation(allowed, true);

    ur_result_t result = urGetLastResult(platform, &message);

    starved = stop_failing();
    ck_assert_msg(result == bridge->result ||
                      (starved && result == UR_RESULT_ERROR_OUT_OF_HOST_MEMORY),
                  "%s after %zu allocations", urGetResultName(result), allowed);
    ck_assert_int_eq(urGetLastResult(platform, &message), bridge->result);
}

TEST_EACH(query_never_says_success_and_recovers_when_memory_returns, COUNT(bridges))
{
    bridge = &bridges[_i];

    const char *path = build_path(bridge->library);

    assert_ok(urSetAdapterOption(adapter_named(bridge->name), bridge->option, path));
    platform = platform_of(bridge->name);
    set_error = dlsym(dlopen(path, RTLD_NOW), bridge->setter);
    for (starved = true; starved; allowed++)
        run_threads(1, query_starved);
    ck_assert_uint_gt(allowed, 1);
}

/* Static TLS is scarce, and glibc ends a process that has no memory for dynamic TLS. */
TEST_EACH(bridge_has_no_thread_local_storage, COUNT(bridges))
{
    struct outcome segments =
        run("readelf -lW %s", build_path(format("lib/urlast/liburlast_%s.so", bridges[_i].name)));

    assert_contains(segments.out, " LOAD ");
    assert_lacks(segments.out, " TLS ");
}

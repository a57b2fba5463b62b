/* Loading the core, and the loader's own calls. */
#include "stage.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <urlast/mock.h>
#include <urlast/tool.h>

static void start_true(char *const *environment)
{
    pid_t child;

    if (posix_spawn(&child, "/bin/true", NULL, NULL, (char *[]){"true", NULL}, environment) != 0)
        abort();
    waitpid(child, NULL, 0);
}

static void ignore_adapter(const char *name, ur_adapter_handle_t adapter, const char *problem,
                           void *data)
{
    (void)name, (void)adapter, (void)problem, (void)data;
}

static ur_platform_handle_t mock;
#define EXTRA ((ur_platform_handle_t)&mock)

BENCH_LOOP(start, start_true((char *[]){(char *)argument, NULL}))
BENCH_LOOP(find, ur_adapter_handle_t out; urFindAdapter("bench", &out))
BENCH_LOOP(describe, const ur_adapter_description_t *out; urDescribeAdapter(stage.adapter, &out))
BENCH_LOOP(list_platforms, ur_platform_handle_t out; urGetPlatforms(stage.adapter, 1, &out, NULL))
BENCH_LOOP(platform_name, const char *out; urGetPlatformName(platform, &out))
BENCH_LOOP(platform_adapter, ur_adapter_handle_t out; urGetPlatformAdapter(platform, &out))
BENCH_LOOP(add_and_remove, urAddMockPlatform(EXTRA, "Extra"); urRemoveMockPlatform(EXTRA))
BENCH_LOOP(script_and_call, urScriptMockResult(mock, FAILED, -54, LITERAL); urCallMock(mock))
BENCH_LOOP(list_adapters, urListAdapters(ignore_adapter, NULL))
BENCH_LOOP(loader_error, BENCH_USE(urGetLoaderError()))
BENCH_LOOP(result_name, BENCH_USE(urGetResultName((ur_result_t)(turn % 64))))
BENCH_LOOP(errno_name, BENCH_USE(strerror((int)(turn % 32))))
BENCH_LOOP(print, urPrintLastResult("bench"))
BENCH_LOOP(print_errno, errno = ENOENT; perror("bench"))

static void ignore_record(const ur_record_t *record)
{
    (void)record;
}

BENCH_LOOP(enable, urEnableCapture((ur_adapter_handle_t)argument))
BENCH_LOOP(probe, urProbeBackend((ur_adapter_handle_t)argument))
BENCH_LOOP(set_option, urSetAdapterOption((ur_adapter_handle_t)argument, "sync", "0"))
BENCH_LOOP(prepare, urPrepareLaunch((ur_adapter_handle_t)argument))
BENCH_LOOP(set_injector, urSetInjector(NULL))
BENCH_LOOP(observe, urObserveRecords(ignore_record))

/* Last, because these change the environment and add an observer for good. */
static void time_set_up(void)
{
    ur_adapter_handle_t opencl;

    if (urFindAdapter("opencl", &opencl) == UR_RESULT_SUCCESS &&
        urEnableCapture(opencl) == UR_RESULT_SUCCESS)
        BENCH("Set-up calls on OpenCL, repeated", {"urEnableCapture", enable, opencl},
              {"urProbeBackend", probe, opencl}, {"urSetAdapterOption", set_option, opencl},
              {"urPrepareLaunch", prepare, opencl}, {"urSetInjector", set_injector},
              {"urObserveRecords", observe});
}

static void time_calls(const char *title)
{
    BENCH(title, {"urGetPlatformAdapter", platform_adapter}, {"urGetPlatformName", platform_name},
          {"urGetPlatforms, the first", list_platforms},
          {"urAddMockPlatform, urRemoveMockPlatform", add_and_remove},
          {"urScriptMockResult, urCallMock", script_and_call});
}

int main(void)
{
    ur_adapter_handle_t mock_adapter;
    char preload[4096];
    Dl_info core;

    stage_start();
    urFindAdapter("mock", &mock_adapter);
    urGetPlatforms(mock_adapter, 1, &mock, NULL);
    dladdr(stage.loader, &core);
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s", core.dli_fname);
    BENCH("Start a program", {"with the core loaded", start, preload},
          {"floor: without", start, "A=B"});

    BENCH("Adapters", {"urFindAdapter, loaded", find}, {"urDescribeAdapter", describe},
          {"urGetLoaderError", loader_error}, {"urListAdapters", list_adapters});
    time_calls("Platforms, with 2");
    for (int i = 0; i < 10240; i++)
        stage.loader->add_platform(stage.adapter, malloc(200), "One of many");
    time_calls("Platforms, with 10,240");

    BENCH("Name a result", {"urGetResultName", result_name},
          {"strerror", errno_name, .faster_by = 2});
    if (!freopen("/dev/null", "w", stderr) || setvbuf(stderr, NULL, _IONBF, 0) != 0)
        abort();
    BENCH("Print the last result", {"urPrintLastResult", print}, {"perror", print_errno});
    time_set_up();
    return 0;
}

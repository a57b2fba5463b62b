#include "hip/doomed.h"

#include "elf/loaded.h"
#include "gpu/code_source.h"
#include "gpu/first_use.h"
#include "gpu/modules.h"
#include "hip/agents.h"
#include "hip/checks.h"
#include "hip/codes.h"
#include "hooked/hooked.h"

enum { NO_DEVICE = 100, NO_BINARY_FOR_GPU = 209 };

static atomic_bool has_started, will_abort;
/* A load that is itself starting HIP, or is waiting for that, so its frame is still in use. */
static struct hook_call *_Atomic first_load;

/* The assertion puts its message in quotes. Later releases log the same words without them. */
static bool has_assertion(const struct image *runtime)
{
    return image_has_text(runtime, "\"hipErrorNoBinaryForGpu: Unable to find code object");
}

/* Frees the code. A module needs code only for the current device, which may be any of them. */
static bool is_doomed(struct device_code *code, bool needs_every_gpu)
{
    bool doomed = code && code->format == CODE_BUNDLE &&
                  code_misses_gpus(&hip_loader, code, !needs_every_gpu);

    device_code_free(code);
    return doomed;
}

static struct device_code *read_image(const void *image)
{
    return device_code_read(bytes_at(device_code_unwrap(image)));
}

static void record(struct call call)
{
    call.code_set = &hip_code_sets[SET_RUNTIME];
    call.code = NO_BINARY_FOR_GPU;
    explain_failure(&hip_explainer, &call);
}

static void check_start(struct why *why)
{
    check_image(why, &hip_loader, *(const void **)why->call->arguments);
    why_remark(why, "this release of HIP aborts when a GPU has no code");
}

static bool record_if_doomed(const char *name, const void *wrapper, const void *caller)
{
    static const struct function start = {.name = "hipInit", .check = check_start};
    const void *arguments[HOOK_MOST_WORDS] = {wrapper};

    if (!is_doomed(read_image(wrapper), true))
        return false;
    record(
        (struct call){.function = &start, .name = name, .arguments = arguments, .caller = caller});
    return true;
}

static void check_load(struct hook_call *frame)
{
    const void *source = (const void *)frame->words[1];
    bool is_file = strcmp(frame->slot->name, "hipModuleLoad") == 0;

    if (source && is_doomed(is_file ? code_source_read_file(source) : read_image(source), false))
        record((struct call){.function = frame->slot->data,
                             .name = frame->slot->name,
                             .arguments = frame->words,
                             .caller = frame->caller,
                             .way_in = frame});
}

static bool check_registered(const void *caller)
{
    size_t room = modules_list_registered(NULL, 0);
    const void **wrappers = room ? calloc(room, sizeof *wrappers) : NULL;
    bool is_recorded = false;

    if (wrappers)
        modules_list_registered(wrappers, room);
    for (size_t i = 0; wrappers && i < room && !is_recorded; i++)
        is_recorded = record_if_doomed("hipInit", wrappers[i], caller);
    free(wrappers);
    return is_recorded;
}

static void warn_of_crash(struct why *why)
{
    why_remark(why, "this release of HIP may crash instead of returning that");
}

/* The functions that ask about devices return their failure, as most others do not. */
static void check_devices(const void *caller)
{
    static const char *const safe[] = {"hipGetDeviceCount", "hipGetDeviceProperties",
                                       "hipSetDevice", "hipDeviceGet", "hipDeviceCanAccessPeer"};
    static const struct function start = {.name = "hipInit", .check = warn_of_crash};
    const char *first = first_use_function();

    for (size_t i = 0; first && i < COUNT(safe); i++)
        if (strncmp(first, safe[i], strlen(safe[i])) == 0)
            return;
    explain_failure(&hip_explainer, &(struct call){.function = &start,
                                                   .name = first ? first : "hipInit",
                                                   .code_set = &hip_code_sets[SET_RUNTIME],
                                                   .code = NO_DEVICE,
                                                   .caller = caller});
}

void doomed_check_start(const struct call *call)
{
    struct image runtime;

    if (!loaded_find_address(&runtime, call->caller) ||
        !image_matches(&runtime, "libamdhip64", strlen("libamdhip64")) ||
        atomic_exchange(&has_started, true) || !has_assertion(&runtime))
        return;
    will_abort = true;

    struct hook_call *load = first_load;

    if (!agents_count_devices())
        check_devices(call->caller);
    else if (!check_registered(call->caller) && load)
        check_load(load);
}

void doomed_check_registration(const struct call *call, const void *wrapper)
{
    if (will_abort)
        record_if_doomed(call->name, wrapper, call->caller);
}

void doomed_check_load(const struct call *call)
{
    if (will_abort)
        check_load(call->way_in);
    else
        first_load = has_started ? NULL : call->way_in;
}

#include "cuda/setup.h"

#include "cuda/checks.h"
#include "cuda/codes.h"
#include "cuda/driver.h"
#include "cuda/installation.h"
#include "cuda/libraries.h"
#include "cuda/static_runtime.h"
#include "gpu/first_use.h"
#include "gpu/name_checks.h"
#include "gpu/status.h"
#include "gpu/visible.h"
#include "hooked/hooked.h"

enum {
    NOT_INITIALIZED = 3,
    INSUFFICIENT_DRIVER = 35,
    DEVICE_UNAVAILABLE = 46,
    NO_DEVICE = 100,
    INVALID_PTX = 218,
    OPERATING_SYSTEM = 304,
    UNKNOWN = 999
};
enum { COMPUTE_MODE = 20, MODE_PROHIBITED = 2, MODE_EXCLUSIVE = 3 };
enum { JIT_ERROR_LOG = 5, JIT_ERROR_LOG_SIZE = 6 };

static atomic_int last_init_failure;

void setup_note_init(const struct call *call)
{
    if (call->code == 0)
        first_use_note(call->name, call->caller);
    last_init_failure = (int)call->code;
}

static void record_runtime_failure(const void *caller)
{
    const struct call call = {.function = &function_unknown,
                              .name = STATIC_RUNTIME_CALL,
                              .code_set = &cuda_code_sets[SET_RUNTIME],
                              .code = INSUFFICIENT_DRIVER,
                              .caller = caller};

    urlast_hook_seen(&hooked_client);
    if (!libraries_take(&call))
        explain_failure(&cuda_explainer, &call);
}

void setup_notice(const char *name, const void *caller)
{
    static_runtime_note_dlsym(name, caller);
    if (static_runtime_lacks_driver(name, caller))
        record_runtime_failure(caller);
}

void setup_note_driver_version(const struct call *call, int version)
{
    if (static_runtime_refuses(version))
        record_runtime_failure(call->caller);
}

static struct visibility visibility(void)
{
    return (struct visibility){.variable = "CUDA_VISIBLE_DEVICES",
                               .syntax = ENTRY_LEADING_NUMBER,
                               .present = installation_count_gpus()};
}

static void check_initialization(struct why *why)
{
    const ur_code_t *failure = code_named(&cuda_code_sets[SET_DRIVER], last_init_failure);
    struct text fork;

    text_start(&fork, MESSAGE_LIMIT);
    if (first_use_tell_fork(why, &fork, "CUDA"))
        why_broken(why, NOT_INITIALIZED, "%s", fork.data);
    else if (why->call->code_set != &cuda_code_sets[SET_DRIVER] ||
             strcmp(why->call->name, "cuInit") == 0)
        remark_on_nvidia_nodes(why);
    else if (failure && failure->value)
        why_suspect(why, NOT_INITIALIZED, "cuInit had failed with %s (%d)", failure->name,
                    (int)failure->value);
    else if (why->call->way_in && !first_use_function())
        why_suspect(why, NOT_INITIALIZED,
                    "no call of cuInit was seen, and cuInit(0) must come before any other");
    text_free(&fork);
}

static void check_compute_modes(struct why *why)
{
    for (int device = 0, count = driver_count_devices(); device < count; device++) {
        int mode = driver_device_attribute(device, COMPUTE_MODE);

        if (mode == MODE_EXCLUSIVE)
            why_remark(why,
                       "device %d is in exclusive-process mode, so another process may have it",
                       device);
        else if (mode == MODE_PROHIBITED)
            why_remark(why, "device %d is in prohibited mode, which nvidia-smi -c changes", device);
    }
}

static void check_devices(struct why *why)
{
    struct visibility visible = visibility();
    int count = driver_count_devices();

    if (count > 0) {
        if (why->code == GPU_INVALID_VALUE || why->code == GPU_INVALID_DEVICE)
            check_ordinals(why, &visible, count);
    } else if (why->code == UNKNOWN || why->code == OPERATING_SYSTEM ||
               !check_hidden_gpus(why, &visible)) {
        remark_on_nvidia_nodes(why);
    }
}

void explain_setup(struct why *why)
{
    if (why->call->code_set == &cuda_code_sets[SET_RUNTIME])
        check_repeated_start(why);
    check_installation(why);
    check_code_in_use(why, &cuda_loader);
    check_host_stub(why);
    if (why->code == NOT_INITIALIZED)
        check_initialization(why);
    else if (why->code == DEVICE_UNAVAILABLE)
        check_compute_modes(why);
    else if (why->code == NO_DEVICE || why->code == GPU_INVALID_DEVICE || why->code == UNKNOWN ||
             why->code == OPERATING_SYSTEM ||
             (why->code == GPU_INVALID_VALUE && names_a_device(why->call) &&
              driver_count_devices() > 0))
        check_devices(why);
}

/* The device is the last argument, and each version of the function has a different number. */
void explain_context_creation(struct why *why)
{
    const struct hook_call *frame = why->call->way_in;
    const char *symbol = urlast_hook_symbol(frame->slot);
    size_t last = strstr(symbol, "_v4") ? 3 : strstr(symbol, "_v3") ? 4 : 2;
    int count = driver_count_devices();

    if (why->code == GPU_INVALID_DEVICE && *symbol && count > 0)
        check_ordinal(why, (struct visibility[]){visibility()}, count, (int)frame->words[last]);
}

void attach_jit_log(struct why *why, unsigned count, const int *options, void *const *values)
{
    struct bytes log = {0};
    uintptr_t value;
    int option;

    for (size_t i = 0; i < count && i < LONGEST_LIST && PEEK_ELEMENT(&option, options, i) &&
                       PEEK_ELEMENT(&value, values, i);
         i++) {
        if (option == JIT_ERROR_LOG)
            log.start = value;
        else if (option == JIT_ERROR_LOG_SIZE)
            log.size = (uint32_t)value;
    }
    /* After other failures the compiler may not have run, and the buffer holds anything. */
    if (why->code == INVALID_PTX)
        bytes_read_string(log, 0, &why->log);
}

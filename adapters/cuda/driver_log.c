/* The driver's error log, which came with CUDA 12.9. A failing call writes any number of reasons
 * and then "Returning CODE (NAME) from FUNCTION", on its own thread, before it returns. */
#include "cuda/cuda.h"

#include "elf/loaded.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { LEVEL_ERROR = 0, INVALID_CONTEXT = 201 };
enum { REASON_SIZE = 2048, DUMP_SIZE = 25600, DEEPEST_FRAME = 64 };

typedef void log_callback(void *data, int level, char *text, size_t length);

struct ending {
    int code;
    char call[HOOK_NAME_SIZE];
};

/* Who called into the driver, as the stack tells. */
struct origin {
    struct image driver;
    struct hook_call *hooked; /* the innermost trampoline, if there is one */
    uintptr_t caller;         /* the first frame beyond the driver */
    uintptr_t caller_frame;
    bool reached_driver;
    int depth;
};

struct thread_log {
    char reasons[REASON_SIZE];
    uintptr_t caller, caller_frame; /* of the call that gave the reasons */
    bool recording;
    unsigned read_up_to; /* this thread's place in the driver's buffer */
};

/* Returns NULL if there is no memory. */
static struct thread_log *this_thread(void)
{
    return report_thread_state(sizeof(struct thread_log));
}

static bool is_lookup(const char *name)
{
    return strcmp(name, "cuGetProcAddress") == 0 || strcmp(name, "cuGetExportTable") == 0;
}

static bool read_ending(const char *line, struct ending *ending)
{
    static const char start[] = "Returning ", from[] = ") from ";
    const char *call = strstr(line, from);

    if (strncmp(line, start, strlen(start)) != 0 || !call)
        return false;
    ending->code = (int)strtol(line + strlen(start), NULL, 10);
    call += strlen(from);
    snprintf(ending->call, sizeof ending->call, "%.*s", (int)strcspn(call, "_ \n"), call);
    return true;
}

static void add_reason(char reasons[REASON_SIZE], const char *line)
{
    size_t used = strlen(reasons);

    snprintf(reasons + used, REASON_SIZE - used, "%s%s", used ? ", " : "", line);
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    struct origin *origin = data;
    uintptr_t address = _Unwind_GetIP(frame);
    int frame_register = urlast_hook_frame_register((void *)address);

    if (frame_register >= 0) {
        origin->hooked = (struct hook_call *)_Unwind_GetGR(frame, frame_register);
    } else if (!origin->caller && image_holds(&origin->driver, (void *)address)) {
        origin->reached_driver = true;
    } else if (!origin->caller && origin->reached_driver) {
        origin->caller = address;
        origin->caller_frame = _Unwind_GetCFA(frame);
    }
    return !origin->hooked && ++origin->depth < DEEPEST_FRAME ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Runtimes ask for the current context's device in order to learn that there is none. */
static bool is_probe(const struct ending *ending, const struct origin *origin)
{
    bool made_by_program = origin->hooked && strcmp(origin->hooked->slot->name, ending->call) == 0;

    return is_lookup(ending->call) ||
           (ending->code == INVALID_CONTEXT && strcmp(ending->call, "cuCtxGetDevice") == 0 &&
            !made_by_program);
}

static void drop_reasons_of_other_calls(struct thread_log *thread, const struct origin *origin)
{
    bool same_call = origin->hooked ? origin->hooked->note != 0
                                    : origin->caller == thread->caller &&
                                          origin->caller_frame == thread->caller_frame;

    if (!same_call)
        thread->reasons[0] = '\0';
    if (origin->hooked)
        origin->hooked->note = 1;
    thread->caller = origin->hooked ? 0 : origin->caller;
    thread->caller_frame = origin->caller_frame;
}

/* Inside a trampoline the reasons wait for it: only it knows whether the program's call fails. */
static void end_call(struct thread_log *thread, const struct ending *ending,
                     const struct origin *origin)
{
    bool probe = is_probe(ending, origin);

    if (!origin->hooked && !probe && !capture_is_own((void *)origin->caller)) {
        thread->recording = true;
        report_failure(&(struct report){.failure = {.code_set = &cuda_code_sets[SET_DRIVER],
                                                    .native = ending->code,
                                                    .flags = UR_RECORD_HOOKED,
                                                    .call = ending->call}});
        thread->recording = false;
    }
    if (!origin->hooked || probe)
        thread->reasons[0] = '\0';
}

static void take_line(const char *line)
{
    struct thread_log without_memory = {0}, *kept = this_thread();
    struct thread_log *thread = kept ? kept : &without_memory;
    struct origin origin = {0};
    struct ending ending;
    bool ends = read_ending(line, &ending);

    if (thread->recording || (ends && !report_is_failure(&cuda_code_sets[SET_DRIVER], ending.code)))
        return;
    loaded_find_library(&origin.driver, CUDA_DRIVER);
    _Unwind_Backtrace(visit_frame, &origin);
    drop_reasons_of_other_calls(thread, &origin);
    if (ends)
        end_call(thread, &ending, &origin);
    else
        add_reason(thread->reasons, line);
}

static void on_log(void *data, int level, char *text, size_t length)
{
    KEEP_ERRNO;
    char line[REASON_SIZE];

    (void)data;
    snprintf(line, sizeof line, "%.*s", (int)(length < sizeof line ? length : sizeof line), text);
    if (level != LEVEL_ERROR)
        UR_LOG(UR_LOGGER_LEVEL_WARN, "the driver says: %s", line);
    else
        take_line(line);
}

void driver_log_listen(void)
{
    /* A hooked driver has a mark of its own, since it may be closed and opened again. */
    static void *_Atomic unhooked_mark;
    int (*listen)(log_callback *, void *, void **) =
        capture_function(CUDA_DRIVER, "cuLogsRegisterCallback");
    struct hook_module *driver = urlast_hook_module((void *)listen);
    void *registration;

    if (listen && !atomic_exchange(driver ? &driver->data : &unhooked_mark, (void *)listen))
        listen(on_log, NULL, &registration);
}

/* Each line of the buffer is "[TIME][THREAD][CUDA][LEVEL] TEXT". The reasons are those of this
 * thread's last call that wrote any, if its code is the failure's or it gave none. */
static void find_reasons(char *dump, const struct report *report, char reasons[REASON_SIZE])
{
    char tag[64], *rest;
    struct ending ending;
    bool ended = false;

    snprintf(tag, sizeof tag, "][%lu][CUDA][E] ", (unsigned long)pthread_self());
    for (char *line = strtok_r(dump, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *text = strstr(line, tag);

        if (!text)
            continue;
        text += strlen(tag);
        if (ended)
            reasons[0] = '\0';
        ended = read_ending(text, &ending);
        if (!ended)
            add_reason(reasons, text);
    }
    /* Only the runtime gives a reason with no code after it. */
    if (ended ? ending.code != report->failure.native
              : report->failure.code_set != &cuda_code_sets[SET_RUNTIME])
        reasons[0] = '\0';
}

/* The driver keeps its last lines, so a check macro needs no callback to have been there. */
static void explain_from_buffer(struct report *report, struct thread_log *thread)
{
    int (*read_log)(unsigned *, char *, size_t *, unsigned) =
        capture_function(CUDA_DRIVER, "cuLogsDumpToMemory");
    size_t size = DUMP_SIZE;
    char *dump = read_log ? calloc(size + 1, 1) : NULL;
    char reasons[REASON_SIZE] = "";

    if (dump && read_log(&thread->read_up_to, dump, &size, 0) == 0)
        find_reasons(dump, report, reasons);
    if (*reasons)
        report_finding(report, "the driver last logged: %s", reasons);
    free(dump);
}

void driver_log_explain(struct report *report)
{
    struct thread_log *thread = this_thread();

    if (!thread)
        return;
    if (!(report->failure.flags & UR_RECORD_HOOKED))
        explain_from_buffer(report, thread);
    else if (*thread->reasons && (!report->call || report->call->note))
        report_finding(report, "the driver says: %s", thread->reasons);
}

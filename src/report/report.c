/* The part of urlast(1) that runs inside the watched program. It takes no lock, so a fork can
 * leave none held. */
#include "base/hash.h"
#include "orphan.h"
#include "sender.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <urlast/tool.h>

enum { REMEMBERED = 4096, CENSUS_SIZE = 4096 };

/* Each entry is a key with a counter's number in its low bits. A key that is pushed out costs only
 * another trip to the tool. */
static atomic_uint_least64_t remembered[REMEMBERED];
static const uint64_t counter_bits = UINT16_MAX;

static void remember(uint64_t key, uint16_t counter)
{
    atomic_store(&remembered[key % REMEMBERED], (key & ~counter_bits) | counter);
}

static bool recall(uint64_t key, uint16_t *counter)
{
    uint64_t entry = atomic_load(&remembered[key % REMEMBERED]);

    *counter = (uint16_t)entry;
    return (entry ^ key) <= counter_bits;
}

static uint64_t hash_origin(const struct report *report)
{
    const ur_record_t *record = report->record;
    uint64_t hash =
        hash_bytes(report->kind, report->frames, report->frame_count * sizeof *report->frames);

    hash = hash_number(hash_string(hash, record->call), (uintptr_t)record->adapter);
    hash = hash_number(hash_number(hash, record->result), record->flags);
    hash = hash_number(hash, record->line);
    return report->kind == REPORT_CALL ? hash : hash_number(hash, (uint64_t)record->native);
}

static uint64_t key_for(enum report_scope scope, uint64_t origin, const ur_record_t *record)
{
    uint64_t key = hash_number(origin, scope);

    if (scope == REPORT_COUNT_SAME_TEXT)
        return hash_bytes(key, record->message, record->message_length);
    if (scope == REPORT_COUNT_SAME_SHAPE)
        return hash_shape(key, record->message, record->message_length);
    return key;
}

static void print_once(const ur_record_t *record)
{
    uint64_t key = key_for(REPORT_COUNT_SAME_SHAPE, (uint64_t)record->native, record);
    uint16_t unused;

    if (!recall(key, &unused))
        orphan_print(record);
    remember(key, 0);
}

/* A driver's compiler may have a handler for it, which would let the program run on. */
static void trap(void)
{
    struct sigaction before;

    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    raise(SIGTRAP);
    sigaction(SIGTRAP, &before, NULL);
}

static void count_or_deliver(const struct report *report)
{
    uint64_t origin = hash_origin(report);
    struct report_reply reply;

    for (enum report_scope scope = 0; scope < REPORT_COUNT_NONE; scope++)
        if (recall(key_for(scope, origin, report->record), &reply.counter)) {
            sender_count(reply.counter);
            return;
        }
    if (!sender_deliver(report, &reply)) {
        if (report->kind == REPORT_FAILURE)
            print_once(report->record);
        return;
    }
    if (reply.scope < REPORT_COUNT_NONE)
        remember(key_for(reply.scope, origin, report->record), reply.counter);
    if (reply.trap)
        trap();
}

/* The call that failed may be no cancellation point, and must not become one. */
static void submit(const struct report *report)
{
    int saved_errno = errno, cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    count_or_deliver(report);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

static void observe(const ur_record_t *record)
{
    struct report report = {.kind = REPORT_FAILURE, .record = record};

    report.frame_count = (size_t)backtrace(report.frames, REPORT_MOST_FRAMES);
    submit(&report);
}

/* Counts as an injection rule does: from 1, through fork, and afresh after exec. */
static int64_t number_call(ur_adapter_handle_t adapter, const char *call)
{
    static struct {
        atomic_uint_least64_t key;
        atomic_int_least64_t calls;
    } census[CENSUS_SIZE];
    uint64_t key = hash_string((uintptr_t)adapter, call) | 1;

    for (size_t probe = 0; probe < CENSUS_SIZE; probe++) {
        size_t index = ((key >> 1) + probe) % CENSUS_SIZE;
        uint64_t found = 0;

        if (atomic_compare_exchange_strong(&census[index].key, &found, key) || found == key)
            return atomic_fetch_add(&census[index].calls, 1) + 1;
    }
    return 0;
}

static bool count_call(ur_adapter_handle_t adapter, const char *call, int64_t *native)
{
    const ur_record_t record = {.message = "",
                                .native = number_call(adapter, call),
                                .native_name = "",
                                .call = call,
                                .file = "",
                                .adapter = adapter};

    (void)native;
    submit(&(struct report){.kind = REPORT_CALL, .record = &record});
    return false;
}

static void start(const char *socket_name, unsigned long modes)
{
    ur_adapter_handle_t opencl;
    void *frame;

    sender_start(socket_name);
    orphan_start();
    /* The first call loads the unwinder, which a failure is too late and too risky a time for. */
    backtrace(&frame, 1);
    urObserveRecords(observe);
    if (modes & REPORT_MODE_CENSUS)
        urSetInjector(count_call);
    if (modes & REPORT_MODE_SYNC && urFindAdapter("opencl", &opencl) == UR_RESULT_SUCCESS)
        urSetAdapterOption(opencl, "sync", "1");
}

__attribute__((constructor)) static void start_if_watched(void)
{
    const char *setting = secure_getenv(REPORT_VARIABLE);
    int saved_errno = errno;

    if (setting && strlen(setting) > REPORT_NAME_LENGTH)
        start(setting, strtoul(setting + REPORT_NAME_LENGTH + 1, NULL, 10));
    errno = saved_errno;
}

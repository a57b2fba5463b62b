/* Reads a log. A kernel with a stray pointer can write anything there, so each record is copied out
 * before it is checked, and nothing in it is believed until then. */
#include "drain.h"

#include "base/text.h"
#include "failure.h"
#include "line.h"
#include "trace.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The cursor has 32 bits, and needs room above the capacity for the writers of a full log. */
static const uint64_t largest_size = UINT64_C(8) << 30;

struct drain {
    ur_platform_handle_t platform;
    ur_adapter_handle_t adapter;
    ur_logger_level_t heard_from;
    ur_device_sinks_t sinks;
    ur_device_counts_t counts;
    bool missed_info; /* a line above debug level went unheard */
    char first_problem[sizeof((struct line *)0)->problem];
    ur_device_log_t header;
    uint64_t record[URLAST_RECORD_WORDS];
    struct line line;
};

ur_result_t drain_check_size(ur_platform_handle_t platform, const char *call, size_t size)
{
    if (size >= UR_DEVICE_LOG_HEADER_SIZE && size <= largest_size)
        return UR_RESULT_SUCCESS;
    return FAIL(platform ? platform : failure_host(), UR_RESULT_ERROR_INVALID_SIZE,
                "%s: the size is %zu bytes, and a device log needs from %zu bytes to 8 GiB", call,
                size, UR_DEVICE_LOG_HEADER_SIZE);
}

static uint32_t capacity_of(size_t size)
{
    return (uint32_t)((size - UR_DEVICE_LOG_HEADER_SIZE) / sizeof(uint64_t));
}

/* The host's copy of a log need not be aligned. */
static uint32_t header_field(const void *memory, size_t offset)
{
    uint32_t value;

    memcpy(&value, (const char *)memory + offset, sizeof value);
    return value;
}

ur_result_t urInitDeviceLog(void *memory, size_t size)
{
    ur_result_t result =
        memory ? drain_check_size(NULL, __func__, size) : FAIL_NULL(failure_host(), "memory");

    if (result == UR_RESULT_SUCCESS)
        memcpy(memory, &(ur_device_log_t){.magic = URLAST_LOG_MAGIC, .capacity = capacity_of(size)},
               UR_DEVICE_LOG_HEADER_SIZE);
    return result;
}

size_t urMeasureDeviceLog(const void *memory, size_t size)
{
    if (!memory || size < UR_DEVICE_LOG_HEADER_SIZE)
        return 0;

    uint32_t cursor = header_field(memory, offsetof(ur_device_log_t, cursor));

    return UR_DEVICE_LOG_HEADER_SIZE +
           sizeof(uint64_t) * (cursor < capacity_of(size) ? cursor : capacity_of(size));
}

static void count_bad_record(struct drain *drain, const char *problem)
{
    if (drain->counts.bad_records++ == 0)
        snprintf(drain->first_problem, sizeof drain->first_problem, "%s", problem);
}

static bool render(struct drain *drain)
{
    bool rendered = line_render(&drain->line, drain->record);

    if (drain->line.problem[0])
        count_bad_record(drain, drain->line.problem);
    return rendered;
}

static void deliver_line(struct drain *drain, ur_logger_level_t level)
{
    drain->counts.lines++;
    if (drain->sinks.callback) {
        drain->sinks.callback(level, drain->line.text, drain->sinks.user_data);
    } else if (level >= drain->heard_from) {
        urLog(drain->adapter, level, "%s", drain->line.text);
    } else {
        drain->counts.unheard_lines++;
        drain->missed_info |= level >= UR_LOGGER_LEVEL_INFO;
    }
}

static void deliver(struct drain *drain, struct head head)
{
    if (head.kind <= UR_LOGGER_LEVEL_ERROR) {
        if (render(drain))
            deliver_line(drain, (ur_logger_level_t)head.kind);
    } else if (head.kind == URLAST_KIND_EVENT && head.count < URLAST_EVENT_COUNT &&
               head.words == URLAST_EVENT_WORDS) {
        drain->counts.events++;
        if (drain->sinks.trace)
            trace_add_event(drain->sinks.trace, head.count, drain->record);
    } else {
        count_bad_record(drain, "a record is corrupt: it is neither a line nor an event");
    }
}

/* Copies the record at `from`, which has `room` words at most. A head with no words is corrupt. */
static struct head fetch(struct drain *drain, const void *from, size_t room)
{
    memcpy(drain->record, from, sizeof(uint64_t));

    struct head head = head_unpack(drain->record[0]);

    if (head.mark != URLAST_HEAD_MARK || head.words == 0 || head.words > room ||
        head.words > URLAST_RECORD_WORDS)
        return (struct head){0};
    memcpy(drain->record + 1, (const char *)from + sizeof(uint64_t),
           (head.words - 1) * sizeof(uint64_t));
    return head;
}

static uint64_t total(struct urlast_counter counter)
{
    return (uint64_t)counter.high << 32 | counter.low;
}

static void read_records(struct drain *drain, const char *records, size_t words)
{
    bool overflowed = drain->counts.dropped_lines || drain->counts.dropped_events;
    bool searching = false;

    for (size_t at = 0; at < words;) {
        struct head head = fetch(drain, records + at * sizeof(uint64_t), words - at);

        if (head.kind == URLAST_KIND_END && overflowed && words - at < URLAST_RECORD_WORDS)
            return;
        if (head.words) {
            deliver(drain, head);
        } else if (!searching) {
            /* The records after a damaged one are still good, and each starts with the mark. */
            snprintf(drain->line.problem, sizeof drain->line.problem,
                     "a record is corrupt: byte %zu starts with 0x%016" PRIx64,
                     UR_DEVICE_LOG_HEADER_SIZE + at * sizeof(uint64_t), drain->record[0]);
            count_bad_record(drain, drain->line.problem);
        }
        searching = !head.words;
        at += searching ? 1 : head.words;
    }
}

/* Leaves the first failed assertion in drain->line. */
static void read_assertion(struct drain *drain)
{
    struct line *line = &drain->line;
    bool whole = fetch(drain, drain->header.assertion, URLAST_RECORD_WORDS).words;

    if (!whole)
        count_bad_record(drain, "the record of a failed assertion is corrupt");
    if (!whole || !render(drain)) {
        snprintf(line->text, sizeof line->text, "an assertion failed, and its record is corrupt");
        return;
    }
    /* With no message, only the separator follows the work-item. */
    if (line->length >= 3 && strcmp(line->text + line->length - 3, "): ") == 0)
        line->text[line->length - 2] = '\0';
}

/* Once, so that a program which filters its lines on purpose is not nagged. */
static void announce_unheard(const struct drain *drain)
{
    static atomic_flag announced = ATOMIC_FLAG_INIT;

    if (!atomic_flag_test_and_set(&announced))
        fprintf(stderr,
                "urlast: lines from a kernel were not shown (%" PRIu64 " so far): set "
                "URLAST_LOG=info, or give the logger or the drain a callback\n",
                drain->counts.unheard_lines);
}

static void announce_drops(const struct drain *drain, size_t size)
{
    struct text text;

    text_start(&text, MESSAGE_LIMIT);
    text_append_format(&text,
                       "the device log of %zu bytes was full; dropped lines: %" PRIu64
                       ", dropped events: %" PRIu64,
                       size, drain->counts.dropped_lines, drain->counts.dropped_events);
    if (drain->sinks.callback)
        drain->sinks.callback(UR_LOGGER_LEVEL_WARN, text.data, drain->sinks.user_data);
    urSetLastMessage(drain->platform, UR_RESULT_SUCCESS, 0, text.data, text.length);
    text_free(&text);
}

/* Each is recorded, least serious first, so that the last result is the worst. */
static ur_result_t report(struct drain *drain, size_t size)
{
    const ur_device_counts_t *counts = &drain->counts;
    ur_result_t result = UR_RESULT_SUCCESS;

    if (drain->missed_info)
        announce_unheard(drain);
    if (counts->dropped_lines || counts->dropped_events)
        announce_drops(drain, size);
    if (drain->sinks.trace)
        result = trace_end_drain(drain->sinks.trace, drain->platform, counts->dropped_events);
    if (counts->bad_records)
        result = FAIL(drain->platform, UR_RESULT_ERROR_INVALID_VALUE,
                      "in the device log, %s (bad records: %" PRIu64 ")", drain->first_problem,
                      counts->bad_records);
    if (counts->failed_assertions == 1)
        result = FAIL(drain->platform, UR_RESULT_ERROR_ADAPTER_SPECIFIC, "%s", drain->line.text);
    else if (counts->failed_assertions)
        result = FAIL(drain->platform, UR_RESULT_ERROR_ADAPTER_SPECIFIC,
                      "%s (the first of %" PRIu64 " failures)", drain->line.text,
                      counts->failed_assertions);
    return result;
}

static ur_result_t check_header(ur_platform_handle_t platform, const ur_device_log_t *header,
                                size_t size)
{
    if (header->magic != URLAST_LOG_MAGIC)
        return FAIL(platform, UR_RESULT_ERROR_INVALID_MEM_OBJECT,
                    "the device log starts with 0x%08x, not 0x%08x: it was overwritten, or "
                    "urInitDeviceLog did not make it",
                    header->magic, URLAST_LOG_MAGIC);
    if (header->capacity != capacity_of(size))
        return FAIL(platform, UR_RESULT_ERROR_INVALID_MEM_OBJECT,
                    "the device log's header gives its size as %" PRIu64 " bytes, not %zu",
                    UR_DEVICE_LOG_HEADER_SIZE + (uint64_t)header->capacity * sizeof(uint64_t),
                    size);
    return UR_RESULT_SUCCESS;
}

static ur_result_t check_platform(ur_platform_handle_t platform)
{
    ur_adapter_handle_t adapter;
    ur_result_t result = urGetPlatformAdapter(platform, &adapter);

    if (result != UR_RESULT_SUCCESS)
        return FAIL(failure_host(), result,
                    "no adapter owns platform %p: get it from urGetPlatforms", (void *)platform);
    return result;
}

static ur_result_t read_log(struct drain *drain, const void *records, size_t used, size_t size)
{
    const ur_device_log_t *header = &drain->header;

    drain->counts.dropped_lines = total(header->dropped_lines);
    drain->counts.dropped_events = total(header->dropped_events);
    drain->counts.failed_assertions = total(header->failed_assertions);
    read_records(drain, records, used / sizeof(uint64_t));
    if (drain->counts.failed_assertions)
        read_assertion(drain);
    return report(drain, size);
}

ur_result_t drain_log(ur_platform_handle_t platform, void *header, const void *records, size_t used,
                      size_t size, const ur_device_sinks_t *sinks, ur_device_counts_t *counts)
{
    struct drain *drain = malloc(sizeof *drain);

    if (!drain)
        return FAIL(platform, UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
                    "no memory to drain the device log, which is unchanged");
    memset(drain, 0, offsetof(struct drain, header));
    memcpy(&drain->header, header, sizeof drain->header);
    drain->platform = platform;
    if (sinks)
        drain->sinks = *sinks;
    urGetPlatformAdapter(platform, &drain->adapter);
    urGetLoggerLevel(drain->adapter, &drain->heard_from);

    ur_result_t result = check_header(platform, &drain->header, size);

    if (result == UR_RESULT_SUCCESS) {
        result = read_log(drain, records, used, size);
        urInitDeviceLog(header, size);
    }
    if (counts)
        *counts = drain->counts;
    free(drain);
    return result;
}

ur_result_t urDrainDeviceLog(ur_platform_handle_t platform, void *memory, size_t size,
                             const ur_device_sinks_t *sinks, ur_device_counts_t *counts)
{
    KEEP_ERRNO;
    ur_result_t result = check_platform(platform);

    if (counts)
        *counts = (ur_device_counts_t){0};
    if (result == UR_RESULT_SUCCESS)
        result =
            memory ? drain_check_size(platform, __func__, size) : FAIL_NULL(platform, "memory");
    if (result != UR_RESULT_SUCCESS)
        return result;
    return drain_log(platform, memory, (char *)memory + UR_DEVICE_LOG_HEADER_SIZE,
                     urMeasureDeviceLog(memory, size) - UR_DEVICE_LOG_HEADER_SIZE, size, sinks,
                     counts);
}

ur_result_t urCheckIttCollector(ur_platform_handle_t platform, const void *memory)
{
    ur_result_t result = check_platform(platform);

    if (result != UR_RESULT_SUCCESS)
        return result;
    if (!memory)
        return FAIL_NULL(platform, "memory");
    if (header_field(memory, offsetof(ur_device_log_t, probed)) == 1)
        return UR_RESULT_SUCCESS;
    return FAIL(platform, UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
                "the ITT collector failed its self-test: its probe did not reach this log. Either "
                "the program was built for another log, or its kernels do not share variables");
}

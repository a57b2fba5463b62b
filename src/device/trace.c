/* Writes ITT events in the JSON array form of the Trace Event Format. The file holds only numbers
 * and fixed names, so nothing in it needs escaping.
 *
 * Devices share no clock that a kernel can read, so event N is placed at N microseconds. It lasts
 * until N.5, and its group's span opens at .9 and closes at .6: no two stamps on a track tie. */
#include "trace.h"

#include "conversion.h"
#include "failure.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The longest entry that one call writes, with every number at 20 digits. */
enum { ENTRY_BYTES = 320 };

struct group {
    uint64_t id[3]; /* first, so that an id can stand for a group in a search */
    uint64_t track;
    uint64_t size, finished; /* work-items, in the open span */
    uint64_t last_event;     /* 0 while no span is open */
    struct group *next_seen; /* among those that this drain has seen */
    bool seen;
};

struct ur_device_trace_t {
    FILE *file;
    int error; /* the first errno */
    uint64_t events, tracks;
    void *groups;
    struct group *latest, *first_seen;
    char path[];
};

static const struct {
    const char *name, *operand, *detail;
} kinds[URLAST_EVENT_COUNT] = {
    [URLAST_EVENT_WI_START] = {"wi_start", NULL, "wg_size"},
    [URLAST_EVENT_WI_FINISH] = {"wi_finish", NULL, NULL},
    [URLAST_EVENT_WG_BARRIER] = {"wg_barrier", "barrier_id", NULL},
    [URLAST_EVENT_WI_RESUME] = {"wi_resume", NULL, NULL},
    [URLAST_EVENT_SYNC_ACQUIRED] = {"sync_acquired", "sync_id", NULL},
    [URLAST_EVENT_SYNC_RELEASING] = {"sync_releasing", "sync_id", NULL},
    [URLAST_EVENT_WG_LOCAL_RANGE] = {"wg_local_range", "ptr", "size"},
    [URLAST_EVENT_ATOMIC_OP_START] = {"atomic_op_start", "object", NULL},
    [URLAST_EVENT_ATOMIC_OP_FINISH] = {"atomic_op_finish", "object", NULL},
};

static void note_error(ur_device_trace_t *trace, bool failed)
{
    if (failed && !trace->error)
        trace->error = errno;
}

static void write_entry(ur_device_trace_t *trace, const char *entry, const char *end)
{
    note_error(trace, fwrite_unlocked(entry, (size_t)(end - entry), 1, trace->file) != 1);
}

static char *put_number(char *out, const char *before, uint64_t number)
{
    return conversion_decimal(stpcpy(out, before), number);
}

static char *begin_entry(char *out, const char *phase, const struct group *group)
{
    return put_number(stpcpy(stpcpy(out, ",\n{\"ph\":\""), phase),
                      "\",\"pid\":1,\"tid\":", group->track);
}

static char *put_group_name(char *out, const struct group *group)
{
    out = put_number(out, "\"name\":\"work-group (", group->id[0]);
    return stpcpy(put_number(put_number(out, ", ", group->id[1]), ", ", group->id[2]), ")\"");
}

static void name_track(ur_device_trace_t *trace, const struct group *group)
{
    char entry[ENTRY_BYTES];
    char *end = stpcpy(begin_entry(entry, "M", group), ",\"name\":\"thread_name\",\"args\":{");

    write_entry(trace, entry, stpcpy(put_group_name(end, group), "}}"));
}

static void open_span(ur_device_trace_t *trace, struct group *group)
{
    char entry[ENTRY_BYTES];
    char *end = put_number(begin_entry(entry, "B", group), ",\"ts\":", trace->events - 1);

    write_entry(trace, entry, stpcpy(put_group_name(stpcpy(end, ".9,"), group), "}"));
    group->size = group->finished = 0;
    if (!group->seen) {
        group->seen = true;
        group->next_seen = trace->first_seen;
        trace->first_seen = group;
    }
}

static void close_span(ur_device_trace_t *trace, struct group *group)
{
    char entry[ENTRY_BYTES];
    char *end = put_number(begin_entry(entry, "E", group), ",\"ts\":", group->last_event);

    write_entry(trace, entry, stpcpy(end, ".6}"));
    group->last_event = 0;
}

static int compare_ids(const void *left, const void *right)
{
    return memcmp(left, right, sizeof((struct group *)0)->id);
}

/* Returns NULL when out of memory. */
static struct group *find_group(ur_device_trace_t *trace, const uint64_t *id)
{
    if (trace->latest && compare_ids(trace->latest, id) == 0)
        return trace->latest;

    struct group **known = tfind(id, &trace->groups, compare_ids);

    if (known)
        return *known;

    struct group *group = calloc(1, sizeof *group);

    if (!group)
        return NULL;
    memcpy(group->id, id, sizeof group->id);
    if (!tsearch(group, &trace->groups, compare_ids)) {
        free(group);
        return NULL;
    }
    /* From 2, because a viewer takes the thread with the process's id for the main one. */
    group->track = 2 + trace->tracks++;
    name_track(trace, group);
    return group; /* NOLINT(clang-analyzer-unix.Malloc): the tree owns it */
}

static char *put_key(char *out, const char *key)
{
    return stpcpy(stpcpy(stpcpy(out, ",\""), key), "\":");
}

static char *put_atomic_detail(char *out, uint64_t detail)
{
    static const char *const operations[] = {"load", "store", "update"};
    static const char *const orders[] = {"relaxed", "acquire", "release", "acquire_release"};
    uint32_t operation = (uint32_t)detail, order = (uint32_t)(detail >> 32);

    out = stpcpy(stpcpy(out, ",\"op_type\":\""), operation < 3 ? operations[operation] : "unknown");
    out = stpcpy(stpcpy(out, "\",\"mem_order\":\""), order < 4 ? orders[order] : "unknown");
    return stpcpy(out, "\"");
}

static void write_event(ur_device_trace_t *trace, const struct group *group, unsigned event,
                        const uint64_t *record)
{
    char entry[ENTRY_BYTES];
    char *end = put_number(begin_entry(entry, "X", group), ",\"ts\":", trace->events);

    end = stpcpy(stpcpy(end, ",\"dur\":0.5,\"name\":\""), kinds[event].name);
    end = put_number(end, "\",\"args\":{\"wi_id\":", record[URLAST_EVENT_ITEM]);
    /* As a string, because a JSON number cannot be trusted with 64 bits. */
    if (kinds[event].operand) {
        end = stpcpy(put_key(end, kinds[event].operand), "\"0x");
        end = stpcpy(conversion_hex(end, record[URLAST_EVENT_OPERAND]), "\"");
    }
    if (kinds[event].detail)
        end = conversion_decimal(put_key(end, kinds[event].detail), record[URLAST_EVENT_DETAIL]);
    if (event == URLAST_EVENT_ATOMIC_OP_START || event == URLAST_EVENT_ATOMIC_OP_FINISH)
        end = put_atomic_detail(end, record[URLAST_EVENT_DETAIL]);
    write_entry(trace, entry, stpcpy(end, "}}"));
}

void trace_add_event(ur_device_trace_t *trace, unsigned event, const uint64_t *record)
{
    struct group *group = trace->latest = find_group(trace, record + URLAST_EVENT_GROUP);

    note_error(trace, !group);
    if (!group)
        return;
    trace->events++;
    if (!group->last_event)
        open_span(trace, group);
    group->last_event = trace->events;
    write_event(trace, group, event, record);

    if (event == URLAST_EVENT_WI_START)
        group->size = record[URLAST_EVENT_DETAIL];
    if (event == URLAST_EVENT_WI_FINISH && ++group->finished == group->size)
        close_span(trace, group);
}

static ur_result_t report(const ur_device_trace_t *trace, ur_platform_handle_t platform)
{
    if (!trace->error)
        return UR_RESULT_SUCCESS;
    return FAIL(platform ? platform : failure_host(),
                trace->error == ENOMEM ? UR_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                       : UR_RESULT_ERROR_OUT_OF_RESOURCES,
                "cannot write the trace %s: %s", trace->path, strerror(trace->error));
}

ur_result_t trace_end_drain(ur_device_trace_t *trace, ur_platform_handle_t platform,
                            uint64_t dropped_events)
{
    for (; trace->first_seen; trace->first_seen = trace->first_seen->next_seen) {
        trace->first_seen->seen = false;
        if (trace->first_seen->last_event)
            close_span(trace, trace->first_seen);
    }
    if (dropped_events)
        note_error(trace,
                   fprintf(trace->file,
                           ",\n{\"ph\":\"i\",\"s\":\"p\",\"pid\":1,\"tid\":1,\"ts\":%" PRIu64
                           ".7,\"name\":\"events dropped\",\"args\":{\"count\":%" PRIu64 "}}",
                           trace->events, dropped_events) < 0);
    /* Nothing waits in the buffer between calls, for a fork to double or a crash to lose. */
    note_error(trace, fflush(trace->file) != 0);
    return report(trace, platform);
}

ur_result_t urOpenDeviceTrace(const char *path, ur_device_trace_t **trace)
{
    KEEP_ERRNO;

    if (trace)
        *trace = NULL;
    if (!path || !trace)
        return FAIL_NULL(failure_host(), path ? "trace" : "path");

    size_t path_size = strlen(path) + 1;
    ur_device_trace_t *made = calloc(1, sizeof *made + path_size);

    if (!made)
        return FAIL(failure_host(), UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
                    "no memory for the trace %s", path);
    memcpy(made->path, path, path_size);
    made->file = fopen(path, "we");
    note_error(made,
               !made->file ||
                   fputs("[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":"
                         "\"work-groups (1 us is one event in log order, not time)\"}}",
                         made->file) < 0 ||
                   fflush(made->file) != 0);
    if (made->error)
        return urCloseDeviceTrace(made);
    *trace = made;
    return UR_RESULT_SUCCESS;
}

ur_result_t urCloseDeviceTrace(ur_device_trace_t *trace)
{
    KEEP_ERRNO;

    if (!trace)
        return UR_RESULT_SUCCESS;
    if (trace->file) {
        note_error(trace, fputs("\n]\n", trace->file) < 0);
        note_error(trace, fclose(trace->file) != 0);
    }

    ur_result_t result = report(trace, NULL);

    tdestroy(trace->groups, free);
    free(trace);
    return result;
}

/* What the driver and the arguments can tell of a failure. */
#include "level_zero/level_zero.h"

#include "base/hash.h"
#include "base/peek.h"

#include <string.h>

enum {
    BUILD_FAILURE = 0x70000004,
    LINK_FAILURE = 0x70000005,
    INVALID_KERNEL_NAME = 0x78000011,
};

/* ze_kernel_desc_t */
struct kernel_description {
    int type;
    const void *next;
    uint32_t flags;
    const char *name;
};

/* A driver keeps its last description after the failure that it was for, and has no call to clear
 * it. These tell a text that was already seen with another failure. */
struct last_seen {
    uint64_t text, failure;
};

/* Returns NULL if the driver has nothing to say of this failure. */
static const char *fresh_description(size_t driver, const ur_failure_t *failure)
{
    int (*describe)(void *, const char **) =
        capture_function(ZE_LOADER, "zeDriverGetLastErrorDescription");
    struct last_seen *last_seen = report_thread_state(MOST_DRIVERS * sizeof *last_seen);
    const char *text = NULL;

    if (!describe || !last_seen || describe(drivers_at(driver), &text) != 0 || !text || !*text)
        return NULL;

    uint64_t text_hash = hash_string(0, text),
             failure_hash =
                 hash_string((uint64_t)failure->native, failure->call ? failure->call : "");

    if (last_seen[driver].text == text_hash && last_seen[driver].failure != failure_hash)
        return NULL;
    last_seen[driver].text = text_hash;
    last_seen[driver].failure = failure_hash;
    return text;
}

/* Where the driver is unknown, the only one that has a description is taken to be it. */
static void add_description(struct report *report)
{
    const char *description = NULL;
    void *driver = NULL;
    size_t found = 0;

    for (size_t i = 0, count = drivers_count(); i < count; i++) {
        const char *text = NULL;

        if (!report->failure.platform || report->failure.platform == drivers_at(i))
            text = fresh_description(i, &report->failure);
        if (text) {
            description = text;
            driver = drivers_at(i);
            found++;
        }
    }
    if (found != 1)
        return;

    size_t length = strlen(description);

    report->failure.platform = driver;
    report_finding(report, "the driver says: %.*s",
                   (int)(length - (description[length - 1] == '\n')), description);
}

static void add_build_log(struct report *report)
{
    int (*read_log)(const void *, size_t *, char *) =
        capture_function(ZE_LOADER, "zeModuleBuildLogGetString");
    const void *const *made = arguments_of_kind(report->arguments, 'o');
    const void *log = report->object;
    size_t size = 0;

    if (made)
        peek(&log, made, sizeof log);
    if (log && read_log && read_log(log, &size, NULL) == 0 && report_allocate_log(report, size))
        read_log(log, &size, report->log);
}

static void add_kernel_name(struct report *report)
{
    struct kernel_description description;
    struct text name;

    text_start(&name, MESSAGE_LIMIT);
    if (peek(&description, arguments_pointer(report->arguments, 1), sizeof description) &&
        peek_string(&name, description.name))
        report_finding(report, "the name was \"%s\"", name.data);
    text_free(&name);
}

static const void *first_handle(const struct report *report)
{
    bool has_handle = report->arguments && arguments_find(report->arguments, 'u') != 0;

    return has_handle ? arguments_pointer(report->arguments, 0) : NULL;
}

void level_zero_explain(struct report *report)
{
    int64_t code = report->failure.native;
    const char *call = report->failure.call;
    bool was_muted = tracer_mute(true);

    /* A program that uses only Sysman has not started the core API, and neither may we. */
    if (drivers_count() == 0 && code != ZE_UNINITIALIZED && strncmp(call, "zes", 3) != 0)
        drivers_refresh();
    report->failure.platform = drivers_owner(first_handle(report));
    add_description(report);
    /* After any other code the driver may not have written the log's handle. */
    if ((code == BUILD_FAILURE || code == LINK_FAILURE) &&
        (report->object || strncmp(call, "zeModule", 8) == 0))
        add_build_log(report);
    if (code == INVALID_KERNEL_NAME && report->arguments && strcmp(call, "zeKernelCreate") == 0)
        add_kernel_name(report);
    if (code == ZE_UNINITIALIZED && strncmp(call, "zeInit", 6) == 0) {
        report_finding(report, "the loader found no driver with a device");
        report_variable(report, "ZE_ENABLE_ALT_DRIVERS");
        report_variable(report, "ZE_AFFINITY_MASK");
    }
    tracer_mute(was_muted);
}

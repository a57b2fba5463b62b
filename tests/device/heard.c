#include "heard.h"

#include "support/suite.h"
#include "support/system.h"

#include <stdlib.h>

static FILE *stream;

void heard_begin(struct heard *heard)
{
    static size_t length;

    stream = open_memstream(&heard->text, &length);
    ck_assert_ptr_nonnull(stream);
}

void heard_line(ur_logger_level_t level, const char *message, void *unused)
{
    static const char *const prefixes[] = {"debug: ", "", "warn: ", "error: "};

    (void)unused;
    fprintf(stream, "%s%s\n", prefixes[level], message);
}

struct heard heard_end(struct heard *heard, ur_result_t result)
{
    fclose(stream);
    keep(heard->text);
    heard->result = result;
    urGetThreadLastResult(&heard->message);
    return *heard;
}

struct host_log host_log_make(size_t record_bytes)
{
    struct host_log log = {.size = UR_DEVICE_LOG_HEADER_SIZE + record_bytes};

    log.buffer = keep(calloc(1, log.size));
    ck_assert_int_eq(urInitDeviceLog(log.buffer, log.size), UR_RESULT_SUCCESS);
    ck_assert_int_eq(urFindAdapter("mock", &log.adapter), UR_RESULT_SUCCESS);
    ck_assert_int_eq(urGetPlatforms(log.adapter, 1, &log.platform, NULL), UR_RESULT_SUCCESS);
    return log;
}

struct heard host_log_drain(struct host_log log)
{
    const ur_device_sinks_t sinks = {heard_line, NULL, log.trace};
    struct heard heard;

    heard_begin(&heard);
    return heard_end(&heard,
                     urDrainDeviceLog(log.platform, log.buffer, log.size, &sinks, &heard.counts));
}

char *sorted_lines(const char *text)
{
    const char *path = scratch_path("unsorted");

    write_file(path, text);
    return run("LC_ALL=C sort %s", path).out;
}

/* The call with which a program's own crash handler writes out the flight record. */
#include "flight/record.h"
#include "judge/judge.h"

#include <string.h>
#include <unistd.h>

struct output {
    int descriptor;
    bool has_begun, has_failed;
};

static void put(struct output *output, const char *text)
{
    for (size_t left = strlen(text); left && !output->has_failed;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(output->descriptor, text, left));

        output->has_failed = written <= 0;
        text += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
}

static void write_line(struct judge *judge, const struct judge_line *line)
{
    struct output *output = judge->data;

    if (!output->has_begun)
        put(output, "urlast: the flight record of this process\n");
    output->has_begun = true;
    put(output, line->lead);
    put(output, line->text);
    put(output, "\n");
}

/* It sets no loader error, since that allocates. */
ur_result_t urWriteFlightRecord(int descriptor)
{
    KEEP_ERRNO;
    struct flight_span record = flight_current();
    struct output output = {.descriptor = descriptor, .has_failed = descriptor < 0};
    struct judge judge = {.hear = write_line, .data = &output};

    if (view_open(&judge.view, (const void *)record.start, record.size))
        judge_record(&judge);
    return output.has_failed ? UR_RESULT_ERROR_INVALID_VALUE : UR_RESULT_SUCCESS;
}

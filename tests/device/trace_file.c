#include "trace_file.h"

#include "support/suite.h"
#include "support/system.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>

struct track {
    const char *name;
    double now;
    bool in_span;
};

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

static void follow(struct track *track, const json_t *entry, char phase)
{
    double start = json_number_value(json_object_get(entry, "ts"));

    if (!track->name || start <= track->now || track->in_span != (phase != 'B'))
        ck_abort_msg("out of place: %s", json_dumps(entry, 0));
    track->now = start + json_number_value(json_object_get(entry, "dur"));
    track->in_span = phase != 'E';
}

char *trace_file_summary(const char *path)
{
    json_error_t error;
    json_t *entries = json_load_file(path, JSON_REJECT_DUPLICATES, &error), *entry;
    size_t index, length, track_count = json_array_size(entries) + 2;
    struct track *tracks = keep(calloc(track_count, sizeof *tracks));
    char *summary;
    FILE *out = open_memstream(&summary, &length);

    ck_assert_msg(json_is_array(entries), "%s:%d: %s", path, error.line, error.text);
    json_array_foreach(entries, index, entry)
    {
        const json_t *arguments = json_object_get(entry, "args");
        size_t id = (size_t)json_integer_value(json_object_get(entry, "tid"));
        struct track *track = &tracks[id % track_count];
        char phase = text_of(entry, "ph")[0];

        if (phase == 'M') {
            track->name = text_of(arguments, "name");
            continue;
        }
        if (phase != 'i')
            follow(track, entry, phase);
        fprintf(out, "%s: %c", track->name ? track->name : "all", phase);
        if (arguments) {
            fprintf(out, " %s ", text_of(entry, "name"));
            json_dumpf(arguments, out, JSON_COMPACT);
        }
        fputc('\n', out);
    }
    for (size_t i = 0; i < track_count; i++)
        if (tracks[i].in_span)
            ck_abort_msg("a span of %s never ends", tracks[i].name);
    json_decref(entries);
    fclose(out);
    return keep(summary);
}

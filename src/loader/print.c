/* urPrintLastResult and urEscapeText, which show text safely on a terminal. */
#include "records/record.h"

size_t urEscapeText(char *out, size_t capacity, const char *text, size_t length)
{
    struct text escaped;

    if (out && capacity)
        text_start_in(&escaped, out, capacity, capacity - 1);
    else
        text_start_in(&escaped, escaped.small, 1, 0);
    text_append_escaped(&escaped, text, text ? length : 0);
    return escaped.length + escaped.lost;
}

void urPrintLastResult(const char *prefix)
{
    KEEP_ERRNO;
    const ur_record_t *record;
    struct text plain, line;

    urGetThreadLastRecord(&record);
    text_start(&plain, 2 * MESSAGE_LIMIT);
    if (prefix && *prefix)
        text_append_format(&plain, "%s: ", prefix);
    if (record->severity == UR_SEVERITY_WARNING)
        text_append_string(&plain, "warning: ");
    record_describe(record, &plain);
    text_note_loss(&plain);
    text_start(&line, 6 * plain.limit);
    text_append_escaped(&line, plain.data, plain.length);
    text_note_loss(&line);
    line.data[line.length] = '\n';
    fwrite(line.data, 1, line.length + 1, stderr);
    text_free(&line);
    text_free(&plain);
}

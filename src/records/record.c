#include "records/record.h"

#include <stdlib.h>

const ur_record_t record_none = STATIC_RECORD(UR_RESULT_SUCCESS, UR_SEVERITY_NONE, "");

/* Most records have neither a call nor a file, and those need no copy. */
static size_t size_of(const char *string)
{
    return *string ? strlen(string) + 1 : 0;
}

static const char *place(char **room, const char *string, size_t size)
{
    if (!size)
        return "";
    *room += size;
    return memcpy(*room - size, string, size);
}

size_t record_strings_size(const ur_record_t *record)
{
    return record->message_length + 1 + size_of(record->call) + size_of(record->file);
}

void record_copy(ur_record_t *to, char *room, size_t size, const ur_record_t *from,
                 const char *note)
{
    size_t call_size = size_of(from->call), file_size = size_of(from->file);
    size_t length = from->message_length;

    if (to != from)
        *to = *from;
    if (length + 1 + call_size + file_size > size) {
        /* The message keeps at least half of the room. */
        call_size = call_size <= size / 2 ? call_size : 0;
        file_size = call_size + file_size <= size / 2 ? file_size : 0;
        if (length > size - 1 - call_size - file_size)
            length = size - 1 - call_size - file_size;
    }
    memcpy(room, to->message, length);
    room[length] = '\0';
    if (length < to->message_length) {
        to->message_length = text_cut(room, length, note);
        to->flags |= UR_RECORD_TRUNCATED;
    }
    to->message = room;
    room += length + 1;
    to->call = place(&room, to->call, call_size);
    to->file = place(&room, to->file, file_size);
}

void record_gather(ur_record_t *record, struct text *message)
{
    size_t call_size = size_of(record->call), file_size = size_of(record->file);

    if (text_note_loss(message))
        record->flags |= UR_RECORD_TRUNCATED;
    record->message_length = message->length;
    if (call_size + file_size) {
        message->limit += 1 + call_size + file_size;
        text_append(message, "", 1);
        text_append(message, record->call, call_size);
        text_append(message, record->file, file_size);
    }
    record->message = message->data;

    const char *behind = message->data + record->message_length + 1;

    record->call = call_size && !message->lost ? behind : "";
    record->file = file_size && !message->lost ? behind + call_size : "";
}

ur_record_t *record_duplicate(const ur_record_t *record)
{
    size_t size = record_strings_size(record);
    ur_record_t *copy = malloc(sizeof *copy + size);

    if (copy)
        record_copy(copy, (char *)(copy + 1), size, record, "");
    return copy;
}

void record_describe(const ur_record_t *record, struct text *text)
{
    if (*record->file)
        text_append_format(text, "%s:%u: ", record->file, (unsigned)record->line);
    text_append(text, record->message, record->message_length);
    if (!record->message_length)
        text_append_string(text, urGetResultName(record->result));
}

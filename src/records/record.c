#include "records/record.h"

#include <stdlib.h>

const ur_record_t record_none = STATIC_RECORD(UR_RESULT_SUCCESS, UR_SEVERITY_NONE, "");

/* An empty call or file takes no room. */
static size_t size_of(const char *string)
{
    return *string ? strlen(string) + 1 : 0;
}

static inline size_t strings_size(const ur_record_t *record)
{
    return record->message_length + 1 + size_of(record->call) + size_of(record->file);
}

static const char *place(char **room, const char *string)
{
    char *start = *room;

    if (!*string)
        return "";
    *room = stpcpy(start, string) + 1;
    return start;
}

/* Copies the strings of `from` to `room`, which is large enough, and points `to` at them. The two
 * records may be the same. */
static inline void copy_strings(ur_record_t *to, const ur_record_t *from, char *room)
{
    const char *message = from->message;
    size_t length = from->message_length;
    char *rest = room + length + 1;

    to->message = room;
    to->call = place(&rest, from->call);
    to->file = place(&rest, from->file);
    room[length] = '\0';
    memcpy(room, message, length);
}

static void cut_to_room(struct record_copy *copy, const char *note)
{
    ur_record_t *record = &copy->record;

    /* The message keeps at least half of the room. */
    if (size_of(record->call) > RECORD_ROOM / 2)
        record->call = "";
    if (size_of(record->call) + size_of(record->file) > RECORD_ROOM / 2)
        record->file = "";

    size_t size = strings_size(record), excess = size > RECORD_ROOM ? size - RECORD_ROOM : 0;

    record->message_length -= excess;
    copy_strings(record, record, copy->room);
    if (excess) {
        record->message_length = text_cut(copy->room, record->message_length, note);
        record->flags |= UR_RECORD_TRUNCATED;
    }
}

static void move_to_heap(struct record_copy *copy, size_t size)
{
    KEEP_ERRNO;

    copy->heap = malloc(size);
    if (!copy->heap) {
        cut_to_room(copy, text_out_of_memory_note);
        return;
    }
    copy->heap_size = size;
    copy_strings(&copy->record, &copy->record, copy->heap);
}

void record_copy_make(struct record_copy *copy, const ur_record_t *from)
{
    size_t size = strings_size(from);

    copy->record = *from;
    copy->heap = NULL;
    copy->heap_size = 0;
    if (size <= RECORD_ROOM)
        copy_strings(&copy->record, from, copy->room);
    else
        move_to_heap(copy, size);
}

void record_copy_shorten(struct record_copy *copy, const char *note)
{
    cut_to_room(copy, note);
    record_copy_free(copy);
}

void record_copy_free(struct record_copy *copy)
{
    KEEP_ERRNO;

    free(copy->heap);
    copy->heap = NULL;
    copy->heap_size = 0;
}

ur_record_t *record_duplicate(const ur_record_t *record)
{
    ur_record_t *copy = malloc(sizeof *copy + strings_size(record));

    if (copy) {
        *copy = *record;
        copy_strings(copy, record, (char *)(copy + 1));
    }
    return copy;
}

void record_borrow_message(ur_record_t *record, struct text *message)
{
    if (text_note_loss(message))
        record->flags |= UR_RECORD_TRUNCATED;
    record->message = message->data;
    record->message_length = message->length;
}

void record_describe(const ur_record_t *record, struct text *text)
{
    if (*record->file)
        text_append_format(text, "%s:%u: ", record->file, (unsigned)record->line);
    text_append(text, record->message, record->message_length);
    if (!record->message_length)
        text_append_string(text, urGetResultName(record->result));
}

/* Copying a record with its strings, which lie together as "MESSAGE\0CALL\0FILE\0". */
#ifndef RECORDS_RECORD_H
#define RECORDS_RECORD_H

#include "base/text.h"

/* The strings of a record up to this size need no allocation. */
enum { RECORD_ROOM = 392 };

#define STATIC_RECORD(code, level, text) \
    { \
        .result = (code), .severity = (level), .message = (text), \
        .message_length = sizeof(text) - 1, .native_name = "", .call = "", .file = "" \
    }

extern HIDDEN const ur_record_t record_none;

/* A record that owns its strings. */
struct record_copy {
    ur_record_t record;
    char *heap; /* the strings, where `room` is too small */
    size_t heap_size;
    char room[RECORD_ROOM];
};

/* `from`'s message need not be terminated. With no memory for it, its start is kept, with a note.
 * None of these three changes errno. */
void record_copy_make(struct record_copy *copy, const ur_record_t *from);
/* Moves the start of the strings from the heap into the room. The message then ends in `note`. */
void record_copy_shorten(struct record_copy *copy, const char *note);
void record_copy_free(struct record_copy *copy);

/* A copy in one malloc'd block, or NULL. */
ur_record_t *record_duplicate(const ur_record_t *record);

/* Points the record at `message`, and flags it if that was cut. */
void record_borrow_message(ur_record_t *record, struct text *message);

/* "FILE:LINE: MESSAGE", or the message alone where no check macro saw it. */
void record_describe(const ur_record_t *record, struct text *text);

#endif

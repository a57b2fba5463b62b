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

size_t record_strings_size(const ur_record_t *record);
/* Copies `from`, with its strings in `room`. If they do not fit, the message is cut and ends in
 * `note`. `to` may be `from`, but no string may be in `room` already. */
void record_copy(ur_record_t *to, char *room, size_t size, const ur_record_t *from,
                 const char *note);
/* Takes `message` as the record's message, and moves the other strings in behind it. They are
 * dropped if memory runs out. */
void record_gather(ur_record_t *record, struct text *message);

/* A malloc'd copy, or NULL. */
ur_record_t *record_duplicate(const ur_record_t *record);

/* "FILE:LINE: MESSAGE", or the message alone where no check macro saw it. */
void record_describe(const ur_record_t *record, struct text *text);

#endif

/* Sending one packet through the mailbox, and waiting for the reply. Takes no lock and allocates
 * nothing. It gives up if the tool has ended, or has shown no sign of life for some seconds. */
#ifndef REPORT_POST_H
#define REPORT_POST_H

#include "mailbox.h"

struct post {
    struct mailbox *mailbox;
    struct slot *slot; /* NULL once the post has failed */
    unsigned state;
    uint32_t offset, length;
};

enum post_result {
    POST_ANSWERED,
    POST_UNANSWERED, /* all of it is in the mailbox, where a tool that wakes up will find it */
    POST_FAILED
};

void post_begin(struct post *post, struct mailbox *mailbox);
void post_write(struct post *post, const void *bytes, size_t size);
/* Writes the terminator too. */
void post_write_string(struct post *post, const char *string);
/* Zeroes `*reply` unless the post is answered. */
enum post_result post_finish(struct post *post, struct report_reply *reply);

#endif

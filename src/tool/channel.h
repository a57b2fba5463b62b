/* The tool's end of the mailbox: it takes reports out, and puts replies in. */
#ifndef TOOL_CHANNEL_H
#define TOOL_CHANNEL_H

#include "failure.h"
#include "report/mailbox.h"

#include <poll.h>

enum { CHANNEL_MOST_OTHERS = 4 };

/* Replies that ask for no more of such reports, and for all of them. */
#define CHANNEL_NO_MORE \
    ((struct report_reply){.counter = MAILBOX_UNREAD_COUNTER, .scope = REPORT_COUNT_ANY_TEXT})
#define CHANNEL_GO_ON ((struct report_reply){.scope = REPORT_COUNT_NONE})

/* The program waits while this runs. */
typedef struct report_reply (*channel_handler)(const struct failure *failure);

/* Makes a mailbox, and sets the variable that leads programs to it, with these report_mode flags.
 * The mailbox lasts until channel_close. */
struct mailbox *channel_open(unsigned modes, channel_handler handler);
/* Like poll(2) on `others`, but deals with reports too, and may return early. */
void channel_poll(struct pollfd *others, size_t count, int timeout);
/* Deals with the reports that have arrived, and leaves the tool with one thread until the next
 * channel_poll, so that it may fork. */
void channel_pause(void);
/* Later reports find nobody listening. */
void channel_close(void);

/* For the fuzzer: deals with what is in any mailbox. */
void channel_serve(struct mailbox *mailbox, channel_handler handler);

#endif

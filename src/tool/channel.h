/* The tool's end of the connections from watched programs. */
#ifndef TOOL_CHANNEL_H
#define TOOL_CHANNEL_H

#include "failure.h"

#include <poll.h>

enum { CHANNEL_MOST_OTHERS = 4, CHANNEL_UNREAD_COUNTER = REPORT_COUNTERS - 1 };

/* Replies that ask for no more of such reports, and for all of them. */
#define CHANNEL_NO_MORE \
    ((struct report_reply){CHANNEL_UNREAD_COUNTER, REPORT_COUNT_ANY_TEXT, false})
#define CHANNEL_GO_ON ((struct report_reply){.scope = REPORT_COUNT_NONE})

/* The program waits while this runs. */
typedef struct report_reply (*channel_handler)(const struct failure *failure);

/* Listens, and sets the variable that leads programs here, with these report_mode flags. A channel
 * that is open is closed first. */
void channel_open(unsigned modes, channel_handler handler);
/* Like poll(2) on `others`, but deals with reports too, and may return early. */
void channel_poll(struct pollfd *others, size_t count, int timeout);
/* Deals with the reports that have arrived. Later ones find nobody listening. */
void channel_close(void);
/* Returns how many failures programs have added to a counter that a reply named. */
uint64_t channel_counted(uint16_t counter);

#endif

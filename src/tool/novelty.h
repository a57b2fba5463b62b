/* Which of a failure's messages are worth showing. Those with other words always are. Of those that
 * differ only in their numbers, each is shown until a number turns out to keep varying; from then
 * on only a change in its length, or in another number, is news. */
#ifndef TOOL_NOVELTY_H
#define TOOL_NOVELTY_H

#include "report/protocol.h"

#include <stdbool.h>
#include <stddef.h>

/* What has been shown for one call and code at one place. Starts zeroed. */
struct novelty {
    void *shapes; /* a tsearch tree */
    size_t shape_count;
};

/* Returns a reply whose scope is REPORT_COUNT_NONE for a message to show, which is then remembered.
 * Otherwise the reply says which messages are as little news as this one. */
struct report_reply novelty_judge(struct novelty *novelty, const char *text, size_t length);
bool novelty_was_shown(const struct novelty *novelty, const char *text, size_t length);

#endif

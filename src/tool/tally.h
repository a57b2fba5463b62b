/* Counts failures by kind, in bounded memory, and decides which are worth showing. A kind is a
 * call and a code at one place. */
#ifndef TOOL_TALLY_H
#define TOOL_TALLY_H

#include "report/mailbox.h"
#include "stack.h"

struct verdict {
    bool is_new;
    const char *collapsed; /* the kind's title, the first time that one is not shown; or NULL */
    struct report_reply reply;
};

/* Programs count repeats in the mailbox, which must stay mapped while the tally is used. */
void tally_start(struct mailbox *shared);
struct verdict tally_add(const struct failure *failure, const struct stack *stack);
uint64_t tally_total(ur_severity_t severity);
/* Prints the totals and the commonest kinds on stderr, if there are any. */
void tally_summarize(void);

#endif

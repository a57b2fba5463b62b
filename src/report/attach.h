/* How a watched process finds and maps the mailbox. */
#ifndef REPORT_ATTACH_H
#define REPORT_ATTACH_H

#include "mailbox.h"

/* Returns NULL if the mailbox is out of reach. Leaves no descriptor open. */
struct mailbox *attach_mailbox(const struct address *address);
void attach_release(struct mailbox *mailbox);

#endif

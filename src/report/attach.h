/* How a watched process finds and maps the mailbox. */
#ifndef REPORT_ATTACH_H
#define REPORT_ATTACH_H

#include "mailbox.h"

/* Returns NULL if the mailbox is out of reach. Leaves no descriptor open. */
struct mailbox *attach_mailbox(const struct address *address);
void attach_release(struct mailbox *mailbox);
/* Maps the start of the flight record that the tool has made, or returns NULL. */
void *attach_record(const struct address *address, unsigned descriptor, size_t file_size,
                    size_t size);

#endif

/* A thread that turns the mailbox's bell, which is a futex, into a descriptor that poll(2) can wait
 * for. It also keeps the mailbox's pulse going, however long the tool is busy. */
#ifndef TOOL_BELL_H
#define TOOL_BELL_H

#include "report/mailbox.h"

/* Returns an eventfd, which bell_stop closes. */
int bell_start(struct mailbox *mailbox);
void bell_stop(void);

#endif

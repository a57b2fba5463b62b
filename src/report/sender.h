/* A watched process's reports to urlast(1). */
#ifndef REPORT_SENDER_H
#define REPORT_SENDER_H

#include "address.h"
#include "python.h"

struct report {
    enum report_kind kind;
    const ur_record_t *record;
    const struct frames *frames;
    const struct python *python; /* may be NULL */
};

void sender_start(const struct address *address);
/* A number that no other process of the run has. */
uint64_t sender_process(void);
/* Waits until the tool has dealt with the report. Returns false, with a reply that asks for
 * nothing, if the tool is out of reach. */
bool sender_deliver(const struct report *report, struct report_reply *reply);
/* Counts a repeat that a reply covered. */
void sender_count(uint16_t counter, enum report_scope scope, const ur_record_t *record);

#endif

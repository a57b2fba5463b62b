/* The program's end of the connection to urlast(1). */
#ifndef REPORT_SENDER_H
#define REPORT_SENDER_H

#include "protocol.h"

#include <urlast/urlast.h>

struct report {
    enum report_kind kind;
    const ur_record_t *record;
    void *frames[REPORT_MOST_FRAMES];
    size_t frame_count;
};

void sender_start(const char *socket_name);
/* Waits until the tool has dealt with the report. Returns false if it cannot be reached. */
bool sender_deliver(const struct report *report, struct report_reply *reply);
/* Adds one to a counter that a reply named. */
void sender_count(uint16_t counter);

#endif

/* One report from a watched program. */
#ifndef TOOL_FAILURE_H
#define TOOL_FAILURE_H

#include "report/protocol.h"

#include <urlast/urlast.h>

struct frame {
    const char *module; /* "" for code that is in no file */
    uint64_t offset;
};

/* The strings point into the packet. The record's handles and sequence are not set. */
struct failure {
    enum report_kind kind;
    ur_record_t record;
    const char *adapter;
    const char *program;
    pid_t pid;
    size_t frame_count;
    struct frame frames[REPORT_MOST_FRAMES];
};

/* Returns the size of the packet that begins with `header`, or 0 if none can. */
size_t failure_packet_size(const struct report_header *header);
/* Accepts any bytes. Returns false unless they are one whole packet. */
bool failure_decode(struct failure *failure, const char *packet, size_t size);

#endif

#include "failure.h"

#include <string.h>

size_t failure_packet_size(const struct report_header *header)
{
    bool valid = header->magic == REPORT_MAGIC && header->kind < REPORT_KINDS &&
                 header->frame_count <= REPORT_MOST_FRAMES && header->size <= REPORT_MOST_BYTES &&
                 header->size > sizeof *header + header->frame_count * sizeof(uint64_t);

    return valid ? header->size : 0;
}

/* The last string, which is the message, is never taken. */
static bool take_string(const char **string, const char **next, const char *last_byte)
{
    *string = *next;
    *next += strlen(*next) + 1;
    return *next <= last_byte;
}

bool failure_decode(struct failure *failure, const char *packet, size_t size)
{
    struct report_header header;
    const char *strings[REPORT_STRINGS];

    if (size < sizeof header)
        return false;
    memcpy(&header, packet, sizeof header);

    const char *offsets = packet + sizeof header, *last_byte = packet + size - 1;

    if (failure_packet_size(&header) != size || *last_byte != '\0')
        return false;

    const char *next = offsets + header.frame_count * sizeof(uint64_t);

    for (size_t i = 0; i < REPORT_STRINGS; i++)
        if (!take_string(&strings[i], &next, last_byte))
            return false;
    for (size_t i = 0; i < header.frame_count; i++) {
        memcpy(&failure->frames[i].offset, offsets + i * sizeof(uint64_t), sizeof(uint64_t));
        if (!take_string(&failure->frames[i].module, &next, last_byte))
            return false;
    }
    failure->kind = header.kind;
    failure->adapter = strings[REPORT_ADAPTER];
    failure->program = strings[REPORT_PROGRAM];
    failure->frame_count = header.frame_count;
    failure->record = (ur_record_t){
        .result = (ur_result_t)header.result,
        .severity =
            header.severity == UR_SEVERITY_WARNING ? UR_SEVERITY_WARNING : UR_SEVERITY_ERROR,
        .message = next,
        .message_length = (size_t)(last_byte - next),
        .native = header.native,
        .native_name = strings[REPORT_NATIVE_NAME],
        .call = strings[REPORT_CALL_NAME],
        .file = strings[REPORT_FILE],
        .line = header.line,
        .flags = header.flags,
        .thread_id = header.thread_id,
    };
    return true;
}

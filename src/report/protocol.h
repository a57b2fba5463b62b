/* What a watched program and urlast(1) say to each other. The program makes one connection for each
 * failure, so it holds no descriptor that it could close or leak, and it waits for the reply, so
 * the tool's lines keep their place among its own. */
#ifndef REPORT_PROTOCOL_H
#define REPORT_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Its value is "NAME:MODES": the name of an abstract socket, and a sum of report_mode. */
#define REPORT_VARIABLE "URLAST_REPORT"

enum report_mode { REPORT_MODE_SYNC = 1, REPORT_MODE_CENSUS = 2 };

enum {
    REPORT_MAGIC = 0x75726c01,
    REPORT_NAME_LENGTH = 23,
    REPORT_MOST_FRAMES = 64,
    REPORT_MOST_BYTES = 17 << 20,
    REPORT_COUNTERS = 8192
};

enum report_kind {
    REPORT_FAILURE,
    REPORT_CALL, /* a refusable call, in a census; `native` is its number in this process */
    /* The three of unseen.h. The adapter is the backend, and the message is the reason. */
    REPORT_UNSEEN,
    REPORT_SUSPECT,
    REPORT_WITHDRAW,
    REPORT_KINDS
};

enum report_string {
    REPORT_PROGRAM,
    REPORT_ADAPTER,
    REPORT_CALL_NAME,
    REPORT_NATIVE_NAME,
    REPORT_FILE,
    REPORT_STRINGS
};

/* After it come an offset for each frame, then the terminated strings: those of report_string, the
 * module of each frame, and the message. */
struct report_header {
    uint32_t magic;
    uint32_t size; /* of the whole packet */
    uint32_t kind;
    uint32_t frame_count;
    uint32_t result;
    uint32_t severity;
    uint32_t flags;
    uint32_t line;
    int64_t native;
    int64_t thread_id;
};

/* Which later failures with the same stack and codes the program only counts, in memory that it
 * shares with the tool. Nothing is lost if it then crashes. */
enum report_scope {
    REPORT_COUNT_SAME_TEXT,
    REPORT_COUNT_SAME_SHAPE,
    REPORT_COUNT_ANY_TEXT,
    REPORT_COUNT_NONE
};

/* Unless the scope is REPORT_COUNT_NONE, the counters' descriptor comes with it. */
struct report_reply {
    uint16_t counter;
    uint8_t scope;
    uint8_t trap;
};

union report_rights {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

socklen_t report_address(struct sockaddr_un *address, const char *name);
/* Anyone can reach an abstract socket, so each side talks only to its own user and to root. */
bool report_trusts(int connection, struct ucred *peer);

#endif

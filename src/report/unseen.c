#include "unseen.h"

#include "base/base.h"
#include "protocol.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static struct iovec part_of(const char *string, bool terminated)
{
    return (struct iovec){(void *)string, strlen(string) + terminated};
}

static bool tell_tool(const char *channel, enum report_kind kind, const char *backend,
                      const char *reason)
{
    struct report_header header = {.magic = REPORT_MAGIC, .kind = kind};
    struct iovec parts[] = {{&header, sizeof header},
                            part_of(program_invocation_short_name, true),
                            part_of(backend, true),
                            {"\0\0", REPORT_STRINGS - REPORT_CALL_NAME},
                            part_of(reason, true)};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = COUNT(parts)};
    struct sockaddr_un address;
    struct report_reply reply;

    if (!channel || strlen(channel) <= REPORT_NAME_LENGTH)
        return false;
    for (size_t i = 0; i < COUNT(parts); i++)
        header.size += (uint32_t)parts[i].iov_len;

    int tool = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool told =
        connect(tool, (struct sockaddr *)&address, report_address(&address, channel)) == 0 &&
        sendmsg(tool, &message, MSG_NOSIGNAL) == header.size &&
        TEMP_FAILURE_RETRY(read(tool, &reply, sizeof reply)) == sizeof reply;

    close(tool);
    return told;
}

void unseen_report(const char *channel, const char *backend, const char *reason)
{
    KEEP_ERRNO;
    const struct iovec line[] = {part_of("urlast: ", false), part_of(backend, false),
                                 part_of(" is not watched: ", false), part_of(reason, false),
                                 part_of("\n", false)};

    if (!tell_tool(channel, REPORT_UNSEEN, backend, reason))
        (void)!writev(STDERR_FILENO, line, COUNT(line));
}

void unseen_suspect(const char *channel, const char *backend, const char *reason)
{
    KEEP_ERRNO;

    tell_tool(channel, REPORT_SUSPECT, backend, reason);
}

void unseen_withdraw(const char *channel, const char *backend, const char *reason)
{
    KEEP_ERRNO;

    tell_tool(channel, REPORT_WITHDRAW, backend, reason);
}

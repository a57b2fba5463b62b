#include "channel.h"

#include "output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

/* More wait in the kernel's queue. One that stalls, as under a debugger, holds up no other. */
enum { MOST_CONNECTIONS = 64 };

struct connection {
    int socket;
    pid_t pid;
    char *packet;
    size_t received, expected;
};

static int listener = -1, counters_file;
static atomic_uint_least64_t *counters;
static channel_handler handle;
static struct connection connections[MOST_CONNECTIONS];
static size_t connection_count;

static void open_counters(void)
{
    const size_t size = REPORT_COUNTERS * sizeof *counters;

    counters_file = memfd_create("urlast-counters", MFD_CLOEXEC);
    if (counters_file < 0 || ftruncate(counters_file, (off_t)size) != 0 ||
        (counters = mmap(NULL, size, PROT_READ, MAP_SHARED, counters_file, 0)) == MAP_FAILED)
        output_die(EXIT_TOOL_FAILED, "cannot make shared memory: %s", strerror(errno));
}

void channel_open(unsigned modes, channel_handler handler)
{
    struct sockaddr_un address;
    uint64_t random = 0;

    channel_close();
    if (!counters)
        open_counters();
    handle = handler;
    if (getrandom(&random, sizeof random, 0) < 0)
        output_die(EXIT_TOOL_FAILED, "cannot name a socket: %s", strerror(errno));

    char *setting = output_format("urlast-%016" PRIx64 ":%u", random, modes);
    socklen_t address_size = report_address(&address, setting);

    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, address_size) != 0 ||
        listen(listener, SOMAXCONN) != 0 || setenv(REPORT_VARIABLE, setting, 1) != 0)
        output_die(EXIT_TOOL_FAILED, "cannot listen for the program: %s", strerror(errno));
    free(setting);
}

static void answer(const struct connection *connection)
{
    struct failure failure;

    if (!failure_decode(&failure, connection->packet, connection->received))
        return;
    failure.pid = connection->pid;

    struct report_reply reply = handle(&failure);
    struct iovec part = {&reply, sizeof reply};
    union report_rights rights = {.space = {0}};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen =
                                 reply.scope == REPORT_COUNT_NONE ? 0 : sizeof rights};

    rights.header.cmsg_len = CMSG_LEN(sizeof counters_file);
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&rights.header), &counters_file, sizeof counters_file);
    sendmsg(connection->socket, &message, MSG_NOSIGNAL);
}

/* Returns whether more is to come. */
static bool receive(struct connection *connection)
{
    while (connection->received < connection->expected) {
        connection->packet = output_need(realloc(connection->packet, connection->expected));

        ssize_t got = read(connection->socket, connection->packet + connection->received,
                           connection->expected - connection->received);

        if (got <= 0)
            return got < 0 && errno == EAGAIN;
        connection->received += (size_t)got;
        if (connection->received == sizeof(struct report_header))
            connection->expected = failure_packet_size((void *)connection->packet);
    }
    answer(connection);
    return false;
}

static void drop(size_t index)
{
    close(connections[index].socket);
    free(connections[index].packet);
    connections[index] = connections[--connection_count];
}

static void serve(size_t index)
{
    if (!receive(&connections[index]))
        drop(index);
}

static bool admit(void)
{
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    struct ucred peer;

    if (socket < 0)
        return false;
    if (report_trusts(socket, &peer)) {
        connections[connection_count++] = (struct connection){
            .socket = socket, .pid = peer.pid, .expected = sizeof(struct report_header)};
        serve(connection_count - 1);
    } else {
        close(socket);
    }
    return true;
}

void channel_poll(struct pollfd *others, size_t count, int timeout)
{
    struct pollfd all[MOST_CONNECTIONS + 1 + CHANNEL_MOST_OTHERS];
    size_t open = connection_count;

    for (size_t i = 0; i < open; i++)
        all[i] = (struct pollfd){connections[i].socket, POLLIN, 0};
    all[open] = (struct pollfd){open < MOST_CONNECTIONS ? listener : -1, POLLIN, 0};
    for (size_t i = 0; i < count; i++)
        all[open + 1 + i] = (struct pollfd){others[i].fd, others[i].events, 0};

    poll(all, open + 1 + count, timeout);

    for (size_t i = 0; i < count; i++)
        others[i].revents = all[open + 1 + i].revents;
    for (size_t i = open; i-- > 0;)
        if (all[i].revents)
            serve(i);
    if (all[open].revents)
        admit();
}

void channel_close(void)
{
    if (listener < 0)
        return;
    /* Refuses new connections, so that a daemon that keeps failing cannot keep the tool here. */
    shutdown(listener, SHUT_RD);
    do {
        for (size_t i = connection_count; i-- > 0;) {
            receive(&connections[i]);
            drop(i);
        }
    } while (admit());
    close(listener);
    listener = -1;
}

uint64_t channel_counted(uint16_t counter)
{
    return counters ? atomic_load(&counters[counter]) : 0;
}

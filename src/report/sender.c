#include "sender.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct packet {
    struct report_header header;
    uint64_t offsets[REPORT_MOST_FRAMES];
    struct iovec parts[2 + REPORT_STRINGS + REPORT_MOST_FRAMES + 1];
    size_t part_count;
};

static struct sockaddr_un tool_address;
static socklen_t tool_address_size;
static char executable[PATH_MAX];
static _Atomic(atomic_uint_least64_t *) counters;

void sender_start(const char *socket_name)
{
    tool_address_size = report_address(&tool_address, socket_name);
    if (readlink("/proc/self/exe", executable, sizeof executable - 1) < 0)
        executable[0] = '\0';
}

static void add_part(struct packet *packet, const void *bytes, size_t size)
{
    packet->parts[packet->part_count++] = (struct iovec){(void *)bytes, size};
    packet->header.size += (uint32_t)size;
}

static void add_string(struct packet *packet, const char *string)
{
    add_part(packet, string, strlen(string) + 1);
}

/* Not dladdr, which waits for any dlopen that is in progress. */
static void add_frame(struct packet *packet, size_t index, void *return_address)
{
    char *inside_call = (char *)return_address - 1;
    struct dl_find_object found;
    const char *module = "";

    packet->offsets[index] = (uintptr_t)inside_call;
    if (_dl_find_object(inside_call, &found) == 0) {
        module = found.dlfo_link_map->l_name[0] ? found.dlfo_link_map->l_name : executable;
        packet->offsets[index] -= found.dlfo_link_map->l_addr;
    }
    add_string(packet, module);
}

static void pack(struct packet *packet, const struct report *report)
{
    const ur_record_t *record = report->record;
    const ur_adapter_description_t *adapter;
    const char *strings[REPORT_STRINGS] = {
        [REPORT_PROGRAM] = program_invocation_short_name,
        [REPORT_ADAPTER] = urDescribeAdapter(record->adapter, &adapter) ? "" : adapter->name,
        [REPORT_CALL_NAME] = record->call,
        [REPORT_NATIVE_NAME] = record->native_name,
        [REPORT_FILE] = record->file,
    };

    packet->part_count = 0;
    packet->header = (struct report_header){
        .magic = REPORT_MAGIC,
        .kind = report->kind,
        .frame_count = (uint32_t)report->frame_count,
        .result = record->result,
        .severity = record->severity,
        .flags = record->flags,
        .line = record->line,
        .native = record->native,
        .thread_id = record->thread_id,
    };
    add_part(packet, &packet->header, sizeof packet->header);
    add_part(packet, packet->offsets, report->frame_count * sizeof *packet->offsets);
    for (size_t i = 0; i < REPORT_STRINGS; i++)
        add_string(packet, strings[i]);
    for (size_t i = 0; i < report->frame_count; i++)
        add_frame(packet, i, report->frames[i]);
    add_part(packet, record->message, record->message_length + 1);
}

static bool send_packet(int connection, struct packet *packet)
{
    struct msghdr rest = {.msg_iov = packet->parts, .msg_iovlen = packet->part_count};

    for (;;) {
        ssize_t status = TEMP_FAILURE_RETRY(sendmsg(connection, &rest, MSG_NOSIGNAL));
        size_t sent = (size_t)status;

        if (status < 0)
            return false;
        for (; rest.msg_iovlen > 0 && sent >= rest.msg_iov->iov_len; rest.msg_iovlen--)
            sent -= rest.msg_iov++->iov_len;
        if (rest.msg_iovlen == 0)
            return true;
        rest.msg_iov->iov_base = (char *)rest.msg_iov->iov_base + sent;
        rest.msg_iov->iov_len -= sent;
    }
}

static void map_counters(const struct cmsghdr *rights)
{
    const size_t size = REPORT_COUNTERS * sizeof(atomic_uint_least64_t);
    atomic_uint_least64_t *none = NULL;
    int file;

    memcpy(&file, CMSG_DATA(rights), sizeof file);

    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

    close(file);
    if (memory != MAP_FAILED && !atomic_compare_exchange_strong(&counters, &none, memory))
        munmap(memory, size);
}

static bool receive_reply(int connection, struct report_reply *reply)
{
    union report_rights rights;
    struct iovec part = {reply, sizeof *reply};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = counters ? 0 : sizeof rights};

    if (TEMP_FAILURE_RETRY(recvmsg(connection, &message, MSG_CMSG_CLOEXEC)) != sizeof *reply)
        return false;
    if (CMSG_FIRSTHDR(&message))
        map_counters(&rights.header);
    if (!counters)
        reply->scope = REPORT_COUNT_NONE;
    return true;
}

bool sender_deliver(const struct report *report, struct report_reply *reply)
{
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct sockaddr *address = (const struct sockaddr *)&tool_address;
    struct packet packet;
    struct ucred tool;

    if (connection < 0)
        return false;
    pack(&packet, report);

    bool delivered = TEMP_FAILURE_RETRY(connect(connection, address, tool_address_size)) == 0 &&
                     report_trusts(connection, &tool) && send_packet(connection, &packet) &&
                     receive_reply(connection, reply);

    close(connection);
    return delivered;
}

void sender_count(uint16_t counter)
{
    atomic_fetch_add_explicit(&counters[counter % REPORT_COUNTERS], 1, memory_order_relaxed);
}

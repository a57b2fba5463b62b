/* No one way reaches every process, so three are tried in turn:
 *
 *   the file               needs the tool's /dev/shm
 *   the tool's descriptor  needs the tool's user, user namespace and /proc
 *   the socket             needs the tool's network namespace */
#include "attach.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

enum { SOCKET_PATIENCE_SECONDS = 10 };

void attach_release(struct mailbox *mailbox)
{
    munmap(mailbox, sizeof *mailbox);
}

static bool is_file_of_size(const struct stat *status, size_t size)
{
    return S_ISREG(status->st_mode) && (size_t)status->st_size == size;
}

static void *map_and_close(int file, size_t file_size, size_t size)
{
    void *memory = MAP_FAILED;
    struct stat status;

    if (file < 0)
        return NULL;
    if (fstat(file, &status) == 0 && is_file_of_size(&status, file_size))
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

static struct mailbox *map_mailbox(int file, const struct address *address)
{
    struct mailbox *mailbox = map_and_close(file, sizeof *mailbox, sizeof *mailbox);

    if (!mailbox || (mailbox->version == MAILBOX_VERSION &&
                     memcmp(mailbox->key, address->key, sizeof mailbox->key) == 0))
        return mailbox;
    attach_release(mailbox);
    return NULL;
}

/* The tool's pid may be another process's by now, and merely opening a device can act on it. */
static int open_if_plausible(const char *path, size_t size)
{
    struct stat status;

    if (stat(path, &status) != 0 || !is_file_of_size(&status, size))
        return -1;
    return open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
}

static int receive_descriptor(int line)
{
    union address_rights rights;
    char byte;
    struct iovec part = {&byte, sizeof byte};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    int file = -1;

    if (TEMP_FAILURE_RETRY(recvmsg(line, &message, MSG_CMSG_CLOEXEC)) > 0 &&
        CMSG_FIRSTHDR(&message) && rights.header.cmsg_len >= CMSG_LEN(sizeof file))
        memcpy(&file, CMSG_DATA(&rights.header), sizeof file);
    return file;
}

static int ask_socket(const struct address *address, unsigned record)
{
    /* An address with no name makes the kernel choose one, for the answer to come to. */
    static const struct sockaddr any_name = {.sa_family = AF_UNIX};
    static const struct timeval patience = {.tv_sec = SOCKET_PATIENCE_SECONDS};
    struct address_request request = {.record = record};
    struct sockaddr_un tool;
    socklen_t tool_size = address_socket(address, &tool);
    int line = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), file = -1;

    if (line < 0)
        return -1;
    memcpy(request.password, address->key, sizeof request.password);
    if (setsockopt(line, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
        setsockopt(line, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        bind(line, &any_name, sizeof any_name.sa_family) == 0 &&
        connect(line, (struct sockaddr *)&tool, tool_size) == 0 &&
        TEMP_FAILURE_RETRY(send(line, &request, sizeof request, MSG_NOSIGNAL)) > 0)
        file = receive_descriptor(line);
    close(line);
    return file;
}

/* A seccomp filter that the program added may kill it for making a socket. */
static bool may_use_socket(const struct address *address)
{
    return address->modes & REPORT_MODE_FILTERED || prctl(PR_GET_SECCOMP, 0, 0, 0, 0) <= 0;
}

struct mailbox *attach_mailbox(const struct address *address)
{
    char path[ADDRESS_PATH_SIZE];

    address_file(address, path);

    struct mailbox *mailbox = map_mailbox(open_if_plausible(path, sizeof *mailbox), address);

    if (!mailbox) {
        address_tool_descriptor(address, path);
        mailbox = map_mailbox(open_if_plausible(path, sizeof *mailbox), address);
    }
    if (!mailbox && may_use_socket(address))
        mailbox = map_mailbox(ask_socket(address, 0), address);
    if (mailbox)
        atomic_store(&mailbox->was_mapped, true);
    return mailbox;
}

static void *map_record(int file, const struct address *address, size_t file_size, size_t size)
{
    void *record = map_and_close(file, file_size, size);

    if (!record || memcmp(record, address->key, ADDRESS_KEY_LENGTH) == 0)
        return record;
    munmap(record, size);
    return NULL;
}

void *attach_record(const struct address *address, unsigned descriptor, size_t file_size,
                    size_t size)
{
    struct address of_record = *address;
    char path[ADDRESS_PATH_SIZE];

    of_record.tool_descriptor = descriptor;
    address_tool_descriptor(&of_record, path);

    void *record = map_record(open_if_plausible(path, file_size), address, file_size, size);

    if (!record && may_use_socket(address))
        record = map_record(ask_socket(address, descriptor), address, file_size, size);
    return record;
}

#include "hook/executable.h"

#include "hook/inheritance.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The linker defines this: the hook's own ELF header. */
extern HIDDEN const ElfW(Ehdr) __ehdr_start;

/* A program's interpreter is named this near the start of its file. */
enum { HEAD_SIZE = 1024 };

/* Closing any descriptor of a file releases the process's fcntl locks on it. So the descriptor of
 * a file that the process has locked stays open, across exec too, and serves again. */
static _Atomic int kept_open = -1;

void executable_close(int file)
{
    struct flock lock = {.l_type = F_WRLCK};

    if (file == kept_open)
        return;
    if (fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && lock.l_pid == getpid()) {
        fcntl(file, F_SETFD, 0);
        kept_open = file;
    } else {
        close(file);
    }
}

static int open_program(int folder, const char *path)
{
    struct stat status, kept;

    /* Opening anything else, such as a pipe, may block or have effects of its own. */
    if (fstatat(folder, path, &status, 0) != 0 || !S_ISREG(status.st_mode) ||
        !(status.st_mode & 0111))
        return -1;
    if (kept_open >= 0 && fstat(kept_open, &kept) == 0 && kept.st_dev == status.st_dev &&
        kept.st_ino == status.st_ino)
        return kept_open;
    return openat(folder, path, O_RDONLY | O_CLOEXEC);
}

static int search(const char *file)
{
    const char *folders = getenv("PATH");

    for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
        size_t length = strcspn(folders, ":"), size = length + strlen("/") + strlen(file) + 1;
        char path[size < PATH_MAX ? size : 1];
        int descriptor = -1;

        if (size < PATH_MAX) {
            stpcpy(stpcpy(mempcpy(path, folders, length), length ? "/" : ""), file);
            descriptor = open_program(AT_FDCWD, path);
        }
        if (descriptor >= 0 || !*(folders += length))
            return descriptor;
    }
}

/* Returns how much was read. A terminator follows it. */
static size_t read_head(int file, char head[HEAD_SIZE])
{
    ssize_t length = pread(file, head, HEAD_SIZE - 1, 0);

    head[length > 0 ? length : 0] = '\0';
    return length > 0 ? (size_t)length : 0;
}

int executable_open(int folder, const char *file, bool search_path)
{
    int descriptor = search_path && !strchr(file, '/') ? search(file) : open_program(folder, file);
    char head[HEAD_SIZE];

    if (descriptor < 0 || read_head(descriptor, head) < 2 || memcmp(head, "#!", 2) != 0)
        return descriptor;

    char *interpreter = head + 2 + strspn(head + 2, " \t");

    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    executable_close(descriptor);
    return open_program(AT_FDCWD, interpreter);
}

/* A parent whose effective IDs differ from its real ones passes that on. */
static bool changes_identity(int file)
{
    struct stat status;

    return fstat(file, &status) == 0 &&
           ((status.st_mode & S_ISUID ? status.st_uid : geteuid()) != getuid() ||
            (status.st_mode & S_ISGID ? status.st_gid : getegid()) != getgid());
}

static bool gains_capabilities(int file)
{
    return getuid() != 0 && fgetxattr(file, "security.capability", NULL, 0) > 0;
}

const char *executable_obstacle(int file)
{
    char head[HEAD_SIZE];
    size_t length = read_head(file, head);
    ElfW(Ehdr) header;

    /* This is so after chroot, or a change to a user to whom the install is closed. */
    if (access(inheritance_hook_path(), R_OK) != 0)
        return "a child that cannot read urlast's files uses it";
    if (length < sizeof header || memcmp(head, ELFMAG, SELFMAG) != 0)
        return NULL;
    memcpy(&header, head, sizeof header);
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_machine != __ehdr_start.e_machine)
        return "a child built for another processor or word size uses it";
    if (memmem(head, length, "/ld-musl", strlen("/ld-musl")))
        return "a child built for another C library uses it";
    if (gains_capabilities(file))
        return "a child with file capabilities uses it";
    return changes_identity(file) ? "a set-user-ID or set-group-ID child uses it" : NULL;
}

bool executable_is_static_glibc(int file)
{
    /* glibc's start-up code leaves this note. Other static programs have no dlopen. */
    static const struct {
        ElfW(Nhdr) header;
        char name[4];
    } abi_tag = {{sizeof abi_tag.name, 16, NT_GNU_ABI_TAG}, ELF_NOTE_GNU};
    char head[HEAD_SIZE];
    size_t length = read_head(file, head);
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;

    if (length < sizeof header || !memmem(head, length, &abi_tag, sizeof abi_tag))
        return false;
    memcpy(&header, head, sizeof header);
    for (size_t i = 0, at = header.e_phoff; i < header.e_phnum; i++, at += sizeof segment) {
        if (at > length - sizeof segment)
            return false;
        memcpy(&segment, head + at, sizeof segment);
        if (segment.p_type == PT_INTERP)
            return false;
    }
    return true;
}

bool executable_names_library(int file, struct span stems)
{
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    bool found = false;

    if (bytes == MAP_FAILED)
        return false;
    while (stems.length && !found) {
        struct span stem = span_split(&stems, ',');
        char name[stem.length + sizeof ".so"];

        stpcpy(mempcpy(name, stem.start, stem.length), ".so");
        found = memmem(bytes, size, name, strlen(name));
    }
    munmap(bytes, size);
    return found;
}

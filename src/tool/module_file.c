#include "module_file.h"

#include "output.h"
#include "proc.h"
#include "report/identity.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000 };

static int64_t tool_start;

static int64_t nanoseconds_on(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

__attribute__((constructor)) static void note_tool_start(void)
{
    tool_start = nanoseconds_on(CLOCK_REALTIME);
}

/* /proc gives a process's start only to the tick, rounded down. */
static int64_t earliest_start_of(pid_t pid)
{
    int64_t boot = nanoseconds_on(CLOCK_REALTIME) - nanoseconds_on(CLOCK_BOOTTIME);
    int64_t start =
        boot + (int64_t)proc_stat(pid, PROC_START_TICKS) * (NANOSECONDS / sysconf(_SC_CLK_TCK));

    return start > tool_start ? start : tool_start;
}

static bool is_after(struct statx_timestamp time, int64_t nanoseconds)
{
    int64_t seconds = nanoseconds / NANOSECONDS;

    return time.tv_sec != seconds ? time.tv_sec > seconds
                                  : time.tv_nsec > nanoseconds % NANOSECONDS;
}

/* Writing over a library changes the program's copy too, so the identities would still agree. And
 * without a build ID, they can agree for a file that has taken the library's place. */
static bool may_have_changed_since_load(int file, bool has_build_id, pid_t pid)
{
    struct statx times = {0};

    if (statx(file, "", AT_EMPTY_PATH, STATX_BTIME | STATX_MTIME | STATX_CTIME, &times) != 0)
        return !has_build_id;
    if (!is_after(times.stx_ctime, tool_start))
        return false;

    int64_t start = earliest_start_of(pid);

    if (!has_build_id)
        return is_after(times.stx_ctime, start);
    return is_after(times.stx_mtime, start) && !is_after(times.stx_btime, start);
}

static bool is_same_inode(const char *path, const struct stat *other)
{
    struct stat status;

    return stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

/* Frees `path`. */
static void try_path(struct module_file *file, char *path, const struct frame *frame, pid_t pid)
{
    char page[IDENTITY_PAGE_SIZE] = "";
    bool is_plain =
        file->descriptor < 0 && stat(path, &file->status) == 0 && S_ISREG(file->status.st_mode);
    int opened = is_plain ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;

    free(path);
    if (opened < 0)
        return;

    struct identity identity =
        pread(opened, page, sizeof page, 0) > 0 ? identity_of(page) : (struct identity){0};
    char *running = output_format("/proc/%d/exe", pid);

    /* The kernel lets nobody write to the file of a running program. */
    if (identity.hash == frame->identity &&
        (!may_have_changed_since_load(opened, identity.has_build_id, pid) ||
         is_same_inode(running, &file->status)))
        file->descriptor = opened;
    else
        close(opened);
    free(running);
}

static char *absolute_path(const char *path, pid_t pid)
{
    if (*path == '/' || *path == '\0')
        return output_need(strdup(path));

    char *from_program = output_format("/proc/%d/cwd/%s", pid, path);
    char *resolved = realpath(from_program, NULL);

    free(from_program);
    /* The program may have left the folder that it started in, which is the tool's. */
    if (!resolved)
        resolved = realpath(path, NULL);
    return resolved ? resolved : output_need(strdup(path));
}

struct module_file module_file_open(const struct frame *frame, pid_t pid)
{
    struct module_file file = {.path = absolute_path(frame->module, pid), .descriptor = -1};

    if (frame->identity == 0)
        return file;
    try_path(&file, output_format("%s", file.path), frame, pid);
    /* The program may have a root or mounts of its own. */
    try_path(&file, output_format("/proc/%d/root/%s", pid, frame->module), frame, pid);
    try_path(&file, output_format("/proc/%d/exe", pid), frame, pid);
    return file;
}

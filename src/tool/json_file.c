#include "json_file.h"

#include "base/descriptor.h"
#include "base/path_pattern.h"
#include "output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Runs agree through locks on two bytes far past the file's end. Every run that has the file open
 * shares a lock on the first, and one at a time locks the second while it writes. */
enum { IN_USE_BYTE = INT32_MAX - 1, TURN_BYTE = INT32_MAX };

static char *path;
static int file = -1;
static int own_stream = -1; /* the tool's, if the file is one of those */
static bool is_regular, has_failed;

static struct flock lock_on(off_t byte, short type)
{
    return (struct flock){.l_type = type, .l_start = byte, .l_len = 1};
}

/* Where the file system has no locks, appending alone must do. */
static void set_turn(short type)
{
    struct flock turn = lock_on(TURN_BYTE, type);

    if (is_regular)
        TEMP_FAILURE_RETRY(fcntl(file, F_SETLKW, &turn));
}

/* A copy of the tool that stays behind for a daemon does not inherit the lock, so it cannot stop a
 * later run from starting the file afresh. */
static bool join_or_empty(void)
{
    struct flock other = lock_on(IN_USE_BYTE, F_WRLCK), own = lock_on(IN_USE_BYTE, F_RDLCK);

    set_turn(F_WRLCK);

    bool is_in_use = fcntl(file, F_GETLK, &other) == 0 && other.l_type != F_UNLCK;

    if (!is_in_use && ftruncate(file, 0) != 0)
        return false;
    fcntl(file, F_SETLK, &own);
    set_turn(F_UNLCK);
    return true;
}

/* Opening such a file afresh would empty it, and write over the program's own lines. */
static int find_own_stream(void)
{
    struct stat named, open;

    if (strcmp(path, "-") == 0)
        return STDOUT_FILENO;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (stat(path, &named) == 0 && fstat(stream, &open) == 0 && !S_ISCHR(open.st_mode) &&
            named.st_dev == open.st_dev && named.st_ino == open.st_ino)
            return stream;
    return -1;
}

/* A shared lock needs a file that is open for reading. A pipe that is would never break. */
static int open_path(void)
{
    const int flags = O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY;
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int opened = is_special ? -1 : open(path, O_RDWR | flags, DEFFILEMODE);

    return opened >= 0 ? opened : open(path, O_WRONLY | flags, DEFFILEMODE);
}

void json_file_open(const char *pattern)
{
    struct text expanded;
    struct stat status;

    text_start(&expanded, MEBIBYTE);
    path_pattern_expand(&expanded, pattern);
    path = output_format("%s", expanded.data);
    text_free(&expanded);
    own_stream = find_own_stream();
    file = own_stream >= 0 ? fcntl(own_stream, F_DUPFD_CLOEXEC, 0) : open_path();
    is_regular = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    if (file < 0 || (is_regular && own_stream < 0 && !join_or_empty()))
        output_die(EXIT_TOOL_FAILED, "cannot write '%s': %s", path, strerror(errno));
}

bool json_file_is_open(void)
{
    return file >= 0;
}

bool json_file_is_standard_output(void)
{
    return own_stream == STDOUT_FILENO;
}

static void close_file(void)
{
    close(file);
    file = -1;
}

void json_file_write(const char *line)
{
    char *whole = output_format("%s\n", line);
    size_t length = strlen(whole);

    set_turn(F_WRLCK);
    if (descriptor_write(file, descriptor_examine(file), whole, length) == length) {
        set_turn(F_UNLCK);
    } else {
        output_note("cannot write '%s': %s", path, strerror(errno));
        has_failed = true;
        close_file();
    }
    free(whole);
}

bool json_file_has_failed(void)
{
    return has_failed;
}

void json_file_leave_pipeline(void)
{
    if (json_file_is_open() && own_stream >= 0 && output_has_waiting_reader(file))
        close_file();
}

#include "logger/sink.h"

#include "base/descriptor.h"
#include "base/lock.h"
#include "base/path_pattern.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 * 1024, FIRST_OWN_DESCRIPTOR = 3 };

struct sink {
    int descriptor;
    char *buffer; /* NULL for a stream, and for a file that has failed */
    size_t used;
    struct descriptor_traits traits;
    /* Marks the open file as ours, and is five times cheaper to read back than its inode. It is the
     * signal for O_ASYNC, which is never set. */
    int tag;
    pid_t opened_by;
    char *pattern; /* absolute, so that chdir cannot move a child's file */
    struct sink *next;
};

static struct sink standard_error = {.descriptor = STDERR_FILENO};
static struct sink standard_output = {.descriptor = STDOUT_FILENO};
static struct sink *files;
/* Set once nothing is sure to flush later: at exit, and in a child, which often ends by _exit. */
static bool unbuffered;
/* A signal handler may call exit in the middle of a line, and exit handlers may log. */
static THREAD_LOCAL volatile sig_atomic_t writing;

static void start_child(void)
{
    /* The parent writes what is buffered. */
    for (struct sink *sink = files; sink; sink = sink->next)
        sink->used = 0;
    unbuffered = true;
}

LOCK_DEFINE_ORDERED(lock, START_SINKS, start_child);

struct sink *sink_stderr(void)
{
    return &standard_error;
}

struct sink *sink_stdout(void)
{
    return &standard_output;
}

static size_t write_stream(int descriptor, const char *bytes, size_t length)
{
    return descriptor_write(descriptor, descriptor_examine(descriptor), bytes, length);
}

void sink_complain(const char *format, ...)
{
    struct text message, line;
    va_list args;

    text_start(&message, MESSAGE_LIMIT);
    va_start(args, format);
    text_append_vformat(&message, format, args);
    va_end(args);
    text_start(&line, MESSAGE_LIMIT);
    text_append_string(&line, "urlast: ");
    text_append_escaped(&line, message.data, message.length);
    text_append_string(&line, "\n");
    write_stream(STDERR_FILENO, line.data, line.length);
    text_free(&line);
    text_free(&message);
}

static void give_up(struct sink *sink, const char *verb, const char *name)
{
    sink_complain("cannot %s %s: %m; logging to stderr", verb, name);
    sink->descriptor = STDERR_FILENO;
    /* The buffer stays allocated behind the sink: the caller may be writing from it. */
    sink->buffer = NULL;
}

static void open_file(struct sink *sink)
{
    struct text path;

    text_start(&path, MESSAGE_LIMIT);
    path_pattern_expand(&path, sink->pattern);
    /* Not blocking, or a FIFO with no reader would hang the program. */
    int descriptor =
        open(path.data, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);

    /* A program that closed its stdout must not find our file there. */
    if (descriptor >= 0 && descriptor < FIRST_OWN_DESCRIPTOR) {
        int low = descriptor;

        descriptor = fcntl(low, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
        close(low);
    }
    sink->descriptor = descriptor;
    sink->opened_by = getpid();
    if (descriptor < 0 || fcntl(descriptor, F_SETSIG, sink->tag) != 0)
        give_up(sink, "open", path.data);
    sink->traits = descriptor_examine(descriptor);
    text_free(&path);
}

/* A daemon may have closed our descriptor and reused the number, and a child needs its own %p. */
static void revive_file(struct sink *sink)
{
    if (fcntl(sink->descriptor, F_GETSIG) == sink->tag) {
        if (!unbuffered || !strstr(sink->pattern, "%p") || sink->opened_by == getpid())
            return;
        close(sink->descriptor);
    }
    open_file(sink);
}

static void write_now(struct sink *sink, const char *lines, size_t length)
{
    KEEP_ERRNO;
    int cancel_state;

    /* A thread cancelled in write would keep the lock for ever. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (sink->buffer)
        revive_file(sink);

    size_t done = sink->buffer ? descriptor_write(sink->descriptor, sink->traits, lines, length)
                               : write_stream(sink->descriptor, lines, length);

    if (done < length && sink->descriptor != STDERR_FILENO) {
        give_up(sink, "write to", sink->pattern ? sink->pattern : "stdout");
        while (done > 0 && lines[done - 1] != '\n')
            done--;
        write_stream(STDERR_FILENO, lines + done, length - done);
    }
    pthread_setcancelstate(cancel_state, NULL);
}

static void flush_buffer(struct sink *sink)
{
    size_t used = sink->used;

    sink->used = 0;
    if (sink->buffer && used)
        write_now(sink, sink->buffer, used);
}

static void flush_files(void)
{
    for (struct sink *sink = files; sink; sink = sink->next)
        flush_buffer(sink);
}

static void flush_before_fork(void)
{
    lock_take(&lock);
    flush_files();
    lock_drop(&lock);
}

__attribute__((constructor(START_SINKS))) static void watch_fork(void)
{
    pthread_atfork(flush_before_fork, NULL, NULL);
}

__attribute__((destructor)) static void flush_at_exit(void)
{
    if (!writing)
        lock_take(&lock);
    flush_files();
    unbuffered = true;
    if (!writing)
        lock_drop(&lock);
}

/* A line holds the lock for a few nanoseconds. Standing back lets the holder add many in a row,
 * where sleeping on the lock would make it pay a system call for each wake-up. */
static void lock_politely(void)
{
    for (int attempt = 1; attempt <= 8; attempt++) {
        if (LIKELY(lock_try(&lock)))
            return;
        for (int yields = 0; yields < 4 * attempt; yields++)
            sched_yield();
    }
    lock_take(&lock);
}

void sink_write(struct sink *sink, const char *lines, size_t length, bool flush)
{
    if (UNLIKELY(writing)) {
        write_now(sink, lines, length);
        return;
    }
    writing = true;
    lock_politely();
    if (UNLIKELY(length > BUFFER_SIZE - sink->used))
        flush_buffer(sink);
    if (LIKELY(sink->buffer && length <= BUFFER_SIZE)) {
        memcpy(sink->buffer + sink->used, lines, length);
        sink->used += length;
        if (flush || unbuffered || lock_is_held_for_fork(&lock))
            flush_buffer(sink);
    } else {
        write_now(sink, lines, length);
    }
    lock_drop(&lock);
    writing = false;
}

static struct sink *add_file(const struct text *pattern)
{
    struct sink *sink =
        pattern->lost ? NULL : malloc(sizeof *sink + BUFFER_SIZE + pattern->length + 1);

    if (!sink) {
        sink_complain("cannot open %s: out of memory; logging to stderr", pattern->data);
        return &standard_error;
    }
    *sink = (struct sink){
        .buffer = (char *)(sink + 1), .tag = files ? files->tag - 1 : SIGRTMAX, .next = files};
    sink->pattern = memcpy(sink->buffer + BUFFER_SIZE, pattern->data, pattern->length + 1);
    open_file(sink);
    files = sink;
    return sink;
}

struct sink *sink_file(struct span pattern)
{
    struct text absolute;

    text_start(&absolute, MESSAGE_LIMIT);
    path_pattern_make_absolute(&absolute, pattern);
    lock_take(&lock);
    /* Loggers that name one file share a buffer, which keeps their lines in order. */
    struct sink *sink = files;

    while (sink && strcmp(sink->pattern, absolute.data) != 0)
        sink = sink->next;
    if (!sink)
        sink = add_file(&absolute);
    lock_drop(&lock);
    text_free(&absolute);
    return sink;
}

/* A thread is stuck writing to a log pipe that nobody reads. If anything else waits for it, the
 * test never ends. */
#include "fixture.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

static ur_adapter_handle_t mock;

static void *log_more_than_a_pipe_holds(void *line)
{
    urLog(mock, UR_LOGGER_LEVEL_ERROR, "%s", (const char *)line);
    return NULL;
}

static void count_line(ur_logger_level_t level, const char *message, void *count)
{
    (void)level, (void)message;
    ++*(int *)count;
}

/* Returns the end to read from. */
static int send_mock_to_a_pipe(int kind)
{
    int ends[2];

    if (kind == 0) {
        ck_assert_int_eq(mkfifo(scratch_path("fifo"), 0600), 0);
        setenv("URLAST_LOG_MOCK", format("output:file,%s", scratch_path("fifo")), 1);
        return open(scratch_path("fifo"), O_RDWR);
    }
    ck_assert_int_eq(pipe(ends), 0);
    dup2(ends[1], kind);
    setenv("URLAST_LOG_MOCK", kind == STDOUT_FILENO ? "output:stdout" : "output:stderr", 1);
    return ends[0];
}

static void read_a_line(int source)
{
    char block[4096];
    ssize_t length;

    while ((length = read(source, block, sizeof block)) > 0 && block[length - 1] != '\n') {
    }
}

TEST_EACH(full_pipe_stalls_only_the_threads_that_write_to_it, 3)
{
    int source = send_mock_to_a_pipe(_i), heard = 0, status;
    pthread_t stuck;

    setenv("URLAST_LOG", format("level:info;output:file,%s", scratch_path("log")), 1);
    mock = adapter_named("mock");
    pthread_create(&stuck, NULL, log_more_than_a_pipe_holds, repeat("x", 4 * MEBIBYTE));
    ck_assert_int_eq(poll(&(struct pollfd){.fd = source, .events = POLLIN}, 1, -1), 1);

    ur_adapter_handle_t sample = sample_link()->adapter;

    assert_ok(urSetLoggerCallback(sample, count_line, &heard, UR_LOGGER_LEVEL_ERROR));
    urLog(sample, UR_LOGGER_LEVEL_ERROR, "from the parent");
    if (fork() == 0) {
        urLog(sample, UR_LOGGER_LEVEL_ERROR, "from the child");
        _exit(0);
    }
    ck_assert(wait(&status) > 0 && status == 0 && heard == 1);
    assert_contains(read_file(scratch_path("log")), "sample error: from the parent\n");
    assert_contains(read_file(scratch_path("log")), "sample error: from the child\n");
    read_a_line(source);
    pthread_join(stuck, NULL);
}

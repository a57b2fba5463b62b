/* Fails once, after confining itself as its first argument says. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <urlast/mock.h>
#include <urlast/tool.h>

#define KILL_ON(call) \
    BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)
#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)
#define INSTALL(rules) install(rules, sizeof(rules) / sizeof *(rules))

static ur_platform_handle_t platform;

static void install(struct sock_filter *rules, unsigned short count)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){count, rules}) != 0)
        abort();
}

static void forbid_sockets(void)
{
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), KILL_ON(SYS_socket),
                                  KILL_ON(SYS_connect), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};

    INSTALL(rules);
}

static void forbid_nearly_everything(void)
{
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  ALLOW(SYS_futex),
                                  ALLOW(SYS_getpid),
                                  ALLOW(SYS_gettid),
                                  ALLOW(SYS_clock_gettime),
                                  ALLOW(SYS_brk),
                                  ALLOW(SYS_mmap),
                                  ALLOW(SYS_exit_group),
                                  BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)};

    INSTALL(rules);
}

static void fail(const char *text)
{
    urSetLastResult(platform, UR_RESULT_ERROR_INVALID_SIZE, -7, "%s", text); /* mark: confined */
    __asm__ volatile("");
}

static void *fail_on_thread(void *unused)
{
    fail("confined");
    return unused;
}

/* Prints how much of a thread's stack the failure used. */
static void measure_stack(void)
{
    static char stack[1 << 18] __attribute__((aligned(4096)));
    pthread_attr_t attributes;
    pthread_t thread;
    size_t untouched = 0;

    /* The program's own first call binds its symbol, which takes more stack than the rest. */
    fail("first");
    memset(stack, 'U', sizeof stack);
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, fail_on_thread, NULL) || pthread_join(thread, NULL))
        abort();
    while (stack[untouched] == 'U')
        untouched++;
    printf("%zu\n", sizeof stack - untouched);
}

static void ignore_record(const ur_record_t *record)
{
    (void)record;
}

int main(int argc, char **argv)
{
    ur_adapter_handle_t mock;

    if (argc < 2 || urFindAdapter("mock", &mock) || urGetPlatforms(mock, 1, &platform, NULL))
        abort();
    if (strcmp(argv[1], "stack") == 0) {
        /* With an observer, the core does the same work whether or not the tool is there. */
        urObserveRecords(ignore_record);
        measure_stack();
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "no_sockets") == 0)
        forbid_sockets();
    if (strcmp(argv[1], "no_calls") == 0)
        forbid_nearly_everything();
    if (argc > 2)
        execvp(argv[2], argv + 2);
    fail("confined");
    _exit(EXIT_SUCCESS);
}

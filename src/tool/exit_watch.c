#include "exit_watch.h"

#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first version of the kernel's struct pidfd_info, which older headers lack. */
struct exit_information {
    uint64_t mask;
    uint64_t cgroup;
    uint32_t process_and_user_ids[11];
    int32_t status;
};

#define GET_INFORMATION _IOWR(0xff, 11, struct exit_information)
enum { HAS_STATUS = 1 << 3 };

static int watched = -1;

void exit_watch_start(pid_t pid)
{
    exit_watch_finish();
    watched = (int)syscall(SYS_pidfd_open, pid, 0);
}

int exit_watch_finish(void)
{
    struct exit_information information = {.mask = HAS_STATUS};

    if (watched < 0)
        return 0;
    if (ioctl(watched, GET_INFORMATION, &information) != 0)
        information.mask = 0;
    close(watched);
    watched = -1;
    return information.mask & HAS_STATUS ? information.status : 0;
}

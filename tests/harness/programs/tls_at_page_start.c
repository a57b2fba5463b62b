/* usage: tls-at-page-start LIBRARY [leak]
 *
 * Gets the library's thread-local block placed 16 bytes into a page, keeps an allocation there, and
 * exits through LeakSanitizer. Its status is that of the check, or 2 if no such place was found. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, OFFSET = 16, TRIES = 1024, ELSEWHERE = 2 };

static void *volatile padding[TRIES];

static void lose_memory(void)
{
    for (int i = 0; i < 100; i++)
        padding[0] = malloc(1000);
}

int main(int argc, char **argv)
{
    void **(*thread_slot)(void) = (void **(*)(void))dlsym(dlopen(argv[1], RTLD_NOW), "thread_slot");

    /* A process places the block only once, so each try is a child, after one more allocation. */
    for (int try = 1; try < TRIES; try++) {
        int status;

        padding[try] = malloc(sizeof(void *));
        if (fork() == 0) {
            if ((uintptr_t)thread_slot() % PAGE != OFFSET)
                _exit(ELSEWHERE);
            *thread_slot() = malloc(77);
            if (argc > 2)
                lose_memory();
            exit(EXIT_SUCCESS);
        }
        if (wait(&status) < 0 || !WIFEXITED(status))
            _exit(EXIT_FAILURE);
        if (WEXITSTATUS(status) != ELSEWHERE)
            _exit(WEXITSTATUS(status));
    }
    _exit(ELSEWHERE);
}

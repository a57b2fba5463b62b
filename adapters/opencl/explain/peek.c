#include "peek.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* Pages are multiples of a piece, so an aligned piece is readable as a whole or not at all. */
enum { PIECE = 256, LONGEST_STRING = 1 << 20 };

bool peek(void *copy, const void *address, size_t size)
{
    struct iovec to = {copy, size}, from = {(void *)address, size};
    ssize_t got = address ? process_vm_readv(getpid(), &to, 1, &from, 1, 0) : 0;

    if (got == (ssize_t)size)
        return true;
    /* Where a sandbox forbids the call, nothing is read, and less is explained. */
    memset(copy, 0, size);
    return false;
}

bool peek_string(struct text *text, const char *string)
{
    char piece[PIECE];

    for (size_t done = 0, size; done < LONGEST_STRING; done += size) {
        size = PIECE - ((uintptr_t)string + done) % PIECE;
        if (!string || !peek(piece, string + done, size))
            return false;
        text_add(text, "%.*s", (int)size, piece);
        if (memchr(piece, '\0', size))
            return true;
    }
    return false;
}

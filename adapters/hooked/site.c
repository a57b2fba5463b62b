#include "hooked/site.h"

#include "elf/loaded.h"
#include "explain/phrases.h"

#include <unistd.h>

/* This leaves room in a phrase for the offset, and for a call's name before it. */
enum { PATH_ROOM = PHRASE_SIZE - 64 };

const char *at_site(struct why *why, const void *site)
{
    char program[PATH_ROOM + 1] = "";
    struct image image;

    if (!site || !loaded_find_address(&image, site) ||
        (!*image.path && readlink("/proc/self/exe", program, PATH_ROOM) < 0))
        return "";

    const char *path = *image.path ? image.path : program;

    if (strlen(path) >= PATH_ROOM)
        return "";
    return phrase(why, " at %s+%#" PRIxPTR, path, (uintptr_t)site - 1 - image.base);
}

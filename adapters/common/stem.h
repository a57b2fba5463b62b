/* Telling a library by its file name, whatever its version. */
#ifndef ADAPTERS_COMMON_STEM_H
#define ADAPTERS_COMMON_STEM_H

#include <stdbool.h>
#include <string.h>

/* Says whether `path` names the same library as `file`, of which the part before a '.' counts. */
static inline bool stem_matches(const char *path, const char *file)
{
    const char *name = basename(path);
    size_t stem = strcspn(file, ".");

    if (strncmp(name, file, stem) != 0)
        return false;
    name += stem;
    /* A Python wheel renames the libraries that it bundles, with a hash. */
    if (*name == '-')
        name += 1 + strspn(name + 1, "0123456789abcdef");
    return strncmp(name, ".so", 3) == 0;
}

#endif

#include "self_contained.h"

#include "output.h"
#include "symbols.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *find_program(const char *name)
{
    const char *folders = getenv("PATH");

    while (folders && !strchr(name, '/')) {
        size_t length = strcspn(folders, ":");
        char *path = output_format("%.*s%s%s", (int)length, folders, length ? "/" : "", name);

        if (access(path, X_OK) == 0)
            return path;
        free(path);
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    return output_format("%s", name);
}

static bool is_import(const char *symbol, bool is_defined, const char *name)
{
    return !is_defined && strcmp(symbol, name) == 0;
}

static bool matches_any(const char *const *patterns, const char *symbol)
{
    while (*patterns && fnmatch(*patterns, symbol, 0) != 0)
        patterns++;
    return *patterns;
}

static bool reaches_out(const char *symbol, bool is_defined, const char *c_library)
{
    static const char *const from_start_up_code[] = {"__gmon_start__", "_ITM_*", NULL};
    static const char *const ways_out[] = {"dl*open", "*exec[lv]*", "posix_spawn*", "system",
                                           "popen",   "wordexp",    "syscall",      NULL};

    if (is_defined || matches_any(from_start_up_code, symbol))
        return false;
    return matches_any(ways_out, symbol) || !dlsym(dlopen(c_library, RTLD_LAZY), symbol);
}

bool self_contained(const char *program)
{
    char *path = find_program(program);
    /* A script, or a program that is linked statically, has no imports to judge by. */
    bool is_contained = symbols_file_has(path, is_import, "__libc_start_main") &&
                        !symbols_file_has(path, reaches_out, LIBC_SO);

    free(path);
    return is_contained;
}

#include "loader/home.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char home[PATH_MAX];

/* At load, because the name that the dynamic linker keeps may be relative. */
__attribute__((constructor(START_LOADER))) static void find_home(void)
{
    KEEP_ERRNO;
    Dl_info self;

    if (dladdr(home, &self) && realpath(self.dli_fname, home))
        *strrchr(home, '/') = '\0';
    else
        home[0] = '\0';
}

const char *home_folder(void)
{
    return home;
}

bool home_is_first_copy(void)
{
    void *first = dlopen(HOME_CORE_FILE, RTLD_NOW | RTLD_NOLOAD);

    return !first || dlsym(first, "urGetLoaderError") == (void *)urGetLoaderError;
}

bool home_is_exported(void)
{
    return true;
}

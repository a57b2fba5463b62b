/* The static core's home. Adapters and modules depend on the shared core, so they are found beside
 * it. They call the program's copy, which comes first, and the shared one stays idle. */
#include "loader/home.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

/* No lock: the shared core's constructors may come back here. */
const char *home_folder(void)
{
    static char *_Atomic home;

    if (home)
        return home;

    KEEP_ERRNO;
    void *shared = dlopen(HOME_CORE_FILE, RTLD_NOW | RTLD_LOCAL);
    char *folder = shared ? malloc(PATH_MAX) : NULL, *none = NULL;

    if (!folder || dlinfo(shared, RTLD_DI_ORIGIN, folder) != 0 ||
        !atomic_compare_exchange_strong(&home, &none, folder))
        free(folder);
    dlerror();
    return home;
}

bool home_is_first_copy(void)
{
    return true;
}

bool home_is_exported(void)
{
    /* Not RTLD_DEFAULT, which also searches a local library that this core is linked into. */
    void *global = dlsym(dlopen(NULL, RTLD_NOW), "urAttachAdapter");
    Dl_info theirs, ours;

    dlerror();
    return global && dladdr(global, &theirs) && dladdr((void *)home_folder, &ours) &&
           theirs.dli_fbase == ours.dli_fbase;
}

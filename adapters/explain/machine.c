#include "explain/machine.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

void remark_on_variable(struct why *why, const char *name)
{
    const char *value = secure_getenv(name);

    if (value)
        why_remark(why, "%s is \"%s\"", name, value);
}

void remark_on_device_node(struct why *why, const char *path)
{
    /* Under WSL the GPU is behind a file of its own. */
    if (access("/dev/dxg", F_OK) == 0)
        return;

    /* The file can be there with no driver behind it. */
    int file = open(path, O_RDWR | O_CLOEXEC);

    if (file >= 0)
        close(file);
    else if (errno == ENOENT || errno == ENXIO || errno == ENODEV)
        why_remark(why,
                   "no kernel driver is behind %s: none is loaded, or this container was given no "
                   "GPU",
                   path);
    else
        why_remark(why, "%s cannot be opened: %s", path, strerror(errno));
}

/* Only dlopen can say why the loader's own attempt failed. */
void tell_driver_library(struct text *text, const char *name, const char *entry_point,
                         const char *noun, const char *thing)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);

    if (!library) {
        text_append_format(text, "'%s', which does not load (%s)", name, dlerror());
        return;
    }
    if (dlsym(library, entry_point))
        text_append_format(text,
                           "'%s', which loads but offers no %s (is its hardware present, and open "
                           "to this user?)",
                           name, thing);
    else
        text_append_format(text, "'%s', which is not %s", name, noun);
    dlclose(library);
    dlerror();
}

#include "explain/machine.h"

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

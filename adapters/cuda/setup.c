#include "cuda/setup.h"

#include "cuda/codes.h"
#include "elf/loaded.h"
#include "explain/machine.h"
#include "hooked/hooked.h"

#include <dlfcn.h>

enum { STUB_LIBRARY = 34, INSUFFICIENT_DRIVER = 35, NO_DEVICE = 100, INVALID_DEVICE = 101 };

static bool tell_loaded_driver(struct text *text)
{
    int (*get_version)(int *) = hooked_function(CUDA_DRIVER, "cuDriverGetVersion");
    struct image driver;
    int version;

    if (!loaded_find_library(&driver, CUDA_DRIVER))
        return false;
    if (get_version && get_version(&version) == 0 && version > 0)
        text_append_format(text, "%s is for CUDA %d.%d", driver.path, version / 1000,
                           version % 1000 / 10);
    else
        text_append_format(text, "it was loaded from %s", driver.path);
    return true;
}

/* The runtime closes a driver that it cannot use, so this may have to open it again. */
static void tell_driver(struct text *text)
{
    if (tell_loaded_driver(text))
        return;

    void *driver = dlopen(CUDA_DRIVER, RTLD_LAZY | RTLD_LOCAL);

    if (!driver) {
        text_append_format(text, "the driver does not load: %s", dlerror());
        return;
    }
    tell_loaded_driver(text);
    dlclose(driver);
}

/* The runtime tries the driver once, and so does this. A later failure may be on a thread that a
 * constructor is waiting for, where dlopen would never return. */
static void explain_driver_in_use(struct why *why)
{
    static char *_Atomic known;
    struct text text;

    text_start(&text, MESSAGE_LIMIT);
    if (!known) {
        tell_driver(&text);

        char *copy = strdup(text.data);

        if (!atomic_compare_exchange_strong(&known, &(char *){NULL}, copy))
            free(copy);
    }
    if (known || text.length)
        why_remark(why, "%s", known ? known : text.data);
    text_free(&text);
}

void explain_setup(struct why *why)
{
    if (why->code == STUB_LIBRARY || why->code == INSUFFICIENT_DRIVER)
        explain_driver_in_use(why);
    if (why->code == NO_DEVICE)
        remark_on_device_node(why, "/dev/nvidiactl");
    if (why->code == NO_DEVICE || why->code == INVALID_DEVICE)
        remark_on_variable(why, "CUDA_VISIBLE_DEVICES");
}

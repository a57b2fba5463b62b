#include "level_zero/level_zero.h"

#include "common/lock.h"

#include <search.h>
#include <stdlib.h>

enum { API_VERSION_1_0 = 0x10000 };

struct object {
    const void *handle;
    void *driver;
};

DEFINE_LOCK;
static void *drivers[MOST_DRIVERS];
static size_t driver_count;
static void *objects; /* a tree, kept only while there are several drivers */

size_t drivers_count(void)
{
    return __atomic_load_n(&driver_count, __ATOMIC_ACQUIRE);
}

void *drivers_at(size_t index)
{
    return drivers[index];
}

static size_t index_of(const void *driver)
{
    size_t index = 0, count = drivers_count();

    while (index < count && drivers[index] != driver)
        index++;
    return index < count ? index : MOST_DRIVERS;
}

static void add_drivers(void *const *handles, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char name[48];

        take_lock();
        if (handles[i] && index_of(handles[i]) == MOST_DRIVERS && driver_count < MOST_DRIVERS) {
            drivers[driver_count] = handles[i];
            __atomic_store_n(&driver_count, driver_count + 1, __ATOMIC_RELEASE);
        }
        drop_lock();
        snprintf(name, sizeof name, "Level Zero driver %zu", index_of(handles[i]));
        if (handles[i])
            ur_link.loader->add_platform(ur_link.adapter, handles[i], name);
    }
}

/* Returns the list that follows a call's 'n' argument, or NULL. */
static void *const *listed_handles(const struct arguments *arguments, uint32_t *count)
{
    int index = arguments_find(arguments, 'n');
    const uint32_t *place = arguments_of_kind(arguments, 'n');
    void *const *handles = place ? arguments_pointer(arguments, index + 1) : NULL;

    *count = handles ? *place : 0;
    return handles;
}

void drivers_note(const struct arguments *arguments)
{
    uint32_t count;
    void *const *handles = listed_handles(arguments, &count);

    add_drivers(handles, count);
}

/* When its only driver fails to start, loader 1.8 unloads it but leaves zeDriverGet pointing into
 * it. This call counts the loader's drivers first, and then rejects the NULL. */
static bool loader_has_driver(void)
{
    int (*get_table)(uint32_t, void *) = capture_function(ZE_LOADER, "zeGetGlobalProcAddrTable");

    return get_table && get_table(API_VERSION_1_0, NULL) != ZE_UNINITIALIZED;
}

int drivers_refresh(void)
{
    int (*get_drivers)(uint32_t *, void **) = capture_function(ZE_LOADER, "zeDriverGet");
    void *handles[MOST_DRIVERS] = {0};
    uint32_t count = 0;
    bool was_muted = tracer_mute(true);
    int code = get_drivers && loader_has_driver() ? get_drivers(&count, NULL) : ZE_UNINITIALIZED;

    count = count < MOST_DRIVERS ? count : MOST_DRIVERS;
    if (code == 0 && count > 0 && (code = get_drivers(&count, handles)) == 0)
        add_drivers(handles, count);
    tracer_mute(was_muted);
    return code;
}

static int compare_objects(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct object *)left)->handle;
    uintptr_t b = (uintptr_t)((const struct object *)right)->handle;

    return (a > b) - (a < b);
}

static struct object *find_object(const void *handle)
{
    struct object **node = tfind(&(struct object){handle, NULL}, &objects, compare_objects);

    return node ? *node : NULL;
}

void *drivers_owner(const void *handle)
{
    size_t index = drivers_count() == 1 ? 0 : index_of(handle);

    if (index < MOST_DRIVERS)
        return drivers[index];
    take_lock();

    const struct object *object = find_object(handle);
    void *driver = object ? object->driver : NULL;

    drop_lock();
    return driver;
}

/* Without memory the object stays unknown, and its failures name no platform. */
static void add_object(const void *handle, void *driver)
{
    struct object *object = malloc(sizeof *object);

    if (!object)
        return;
    *object = (struct object){handle, driver};
    take_lock();

    struct object **node = tsearch(object, &objects, compare_objects);
    bool kept = node && *node == object;

    if (node)
        (*node)->driver = driver;
    drop_lock();
    if (!kept)
        free(object);
}

void drivers_adopt(const struct arguments *arguments)
{
    void *driver = drivers_owner(arguments_pointer(arguments, 0));
    void *const *made = arguments_of_kind(arguments, 'h');
    uint32_t count = 1;

    if (!made)
        made = listed_handles(arguments, &count);
    for (uint32_t i = 0; i < count; i++)
        add_object(made[i], driver);
}

void drivers_forget(const void *handle)
{
    take_lock();

    struct object *object = find_object(handle);

    if (object)
        tdelete(object, &objects, compare_objects);
    drop_lock();
    free(object);
}

#include "level_zero/drivers.h"

#include "base/lock.h"
#include "explain/objects.h"
#include "hooked/hooked.h"

enum { API_VERSION_1_0 = 0x10000 };

THREAD_LOCAL bool drivers_probing;

LOCK_DEFINE(lock);
static ze_handle drivers[MOST_DRIVERS];
static size_t driver_count;

size_t drivers_count(void)
{
    return __atomic_load_n(&driver_count, __ATOMIC_ACQUIRE);
}

ze_handle drivers_at(size_t index)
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

        lock_take(&lock);
        if (handles[i] && index_of(handles[i]) == MOST_DRIVERS && driver_count < MOST_DRIVERS) {
            drivers[driver_count] = handles[i];
            __atomic_store_n(&driver_count, driver_count + 1, __ATOMIC_RELEASE);
        }
        lock_drop(&lock);
        snprintf(name, sizeof name, "Level Zero driver %zu", index_of(handles[i]));
        if (handles[i])
            ur_link.loader->add_platform(ur_link.adapter, handles[i], name);
    }
}

void drivers_note(const uint32_t *count, const ze_handle *handles)
{
    if (count && handles)
        add_drivers(handles, *count);
}

/* When its only driver fails to start, loader 1.8 unloads it but leaves zeDriverGet pointing into
 * it. This call counts the loader's drivers first, and then rejects the NULL. */
static bool loader_has_driver(void)
{
    int (*get_table)(uint32_t, void *) = hooked_function(ZE_LOADER, "zeGetGlobalProcAddrTable");

    return get_table && get_table(API_VERSION_1_0, NULL) != ZE_UNINITIALIZED;
}

int drivers_refresh(void)
{
    int (*get_drivers)(uint32_t *, void **) = hooked_function(ZE_LOADER, "zeDriverGet");
    void *handles[MOST_DRIVERS] = {0};
    uint32_t count = 0;
    bool was_probing = drivers_probing;

    drivers_probing = true;

    int code = get_drivers && loader_has_driver() ? get_drivers(&count, NULL) : ZE_UNINITIALIZED;

    count = count < MOST_DRIVERS ? count : MOST_DRIVERS;
    if (code == 0 && count > 0 && (code = get_drivers(&count, handles)) == 0)
        add_drivers(handles, count);
    drivers_probing = was_probing;
    return code;
}

/* Nearly every function takes a handle first, and so one that is in no table is taken to. */
static uint64_t first_handle(const struct call *call)
{
    const struct function *function = call->function;

    if (!call->arguments || (function->count && function->parameters[0].role != ROLE_HANDLE))
        return 0;
    return *(const uint64_t *)call->arguments;
}

/* Objects are kept only while there are several drivers. An object's payload is its driver's index.
 */
static size_t index_of_owner(const struct call *call)
{
    uint64_t handle = first_handle(call);
    size_t index = drivers_count() == 1 ? 0 : index_of((ze_handle)(uintptr_t)handle);

    if (index < MOST_DRIVERS)
        return index;
    objects_lock();

    const struct object *object = objects_find(KIND_OBJECT, handle);

    index = object ? (size_t)object->payload[0] : MOST_DRIVERS;
    objects_unlock();
    return index;
}

ze_handle drivers_owner(const struct call *call)
{
    size_t index = index_of_owner(call);

    return index < MOST_DRIVERS ? drivers[index] : NULL;
}

static const struct parameter *find_made(const struct function *function)
{
    for (size_t i = 1; i < function->count; i++)
        if (function->parameters[i].detail == KIND_OBJECT &&
            function->parameters[i].role != ROLE_POINTER &&
            function->parameters[0].role == ROLE_HANDLE)
            return &function->parameters[i];
    return NULL;
}

bool drivers_can_adopt(const struct function *function)
{
    return find_made(function) != NULL;
}

/* Without memory an object stays unknown, and its failures name no platform. */
void drivers_adopt(const struct call *call)
{
    const struct parameter *parameter = find_made(call->function);
    const ze_handle *made = call_address(call, parameter);
    uint64_t index = index_of_owner(call);
    uint32_t count = made && parameter->role == ROLE_LISTED
                         ? *(const uint32_t *)call_address(call, parameter - 1)
                         : made != NULL;

    objects_lock();
    for (uint32_t i = 0; i < count; i++)
        objects_add(KIND_OBJECT, (uintptr_t)made[i], (struct object_tie){0}, &index, sizeof index);
    objects_unlock();
}

void drivers_forget(const struct call *call)
{
    objects_lock();

    struct object *object = objects_find(KIND_OBJECT, first_handle(call));

    if (object)
        objects_remove(object);
    objects_unlock();
}

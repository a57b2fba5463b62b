#include "level_zero/held.h"

#include "base/per_thread.h"
#include "explain/census.h"
#include "explain/ranges.h"

enum { LONGEST_NAME = 511 };

static const struct object_kind kinds[] = {
    [KIND_ALLOCATION] = {.noun = "allocation", .is_range = true},
    [KIND_CONTEXT] = {.noun = "context"},
    [KIND_QUEUE] = {.noun = "command queue"},
    [KIND_LIST] = {.noun = "command list"},
    [KIND_EVENT_POOL] = {.noun = "event pool"},
    [KIND_EVENT] = {.noun = "event"},
    [KIND_MODULE] = {.noun = "module"},
    [KIND_KERNEL] = {.noun = "kernel"},
};

/* The newest object as each thread's release began; see objects_newest_serial. */
static struct per_thread serials;

__attribute__((constructor(START_RECORDS))) static void start_serials(void)
{
    per_thread_start(&serials, sizeof(uint64_t), free);
}

__attribute__((constructor)) static void name_kinds(void)
{
    census_set_kinds(kinds, COUNT(kinds));
}

void held_add(const struct call *call, enum held_kind kind, const void *value, ze_handle device,
              size_t bytes)
{
    const struct disguised payload = disguise_pointer(device);

    objects_lock();

    struct object *object =
        objects_add(kind, (uintptr_t)value, (struct object_tie){0}, &payload, sizeof payload);

    if (object)
        ranges_add(object, bytes);
    census_add(object, kind, call, bytes);
    objects_unlock();
}

void held_add_kernel(const struct call *call, ze_handle kernel, ze_handle module, const char *name)
{
    struct {
        struct disguised device;
        char name[LONGEST_NAME + 1];
    } payload = {0};
    size_t length = strnlen(name, LONGEST_NAME);

    memcpy(payload.name, name, length);
    objects_lock();

    const struct object *parent = objects_find(KIND_MODULE, (uintptr_t)module);

    if (parent)
        payload.device = ((const struct held *)parent->payload)->device;

    struct object *object = objects_add(KIND_KERNEL, (uintptr_t)kernel, (struct object_tie){0},
                                        &payload, sizeof(struct held) + length + 1);

    census_add(object, KIND_KERNEL, call, 0);
    if (object)
        census_name(object, ((struct held *)object->payload)->name);
    objects_unlock();
}

void held_prepare_end(void)
{
    uint64_t *newest = per_thread_get(&serials);

    if (newest)
        *newest = objects_newest_serial();
}

void held_end(const struct call *call, enum held_kind kind, const void *value)
{
    const uint64_t *newest = per_thread_get(&serials);

    objects_lock();

    struct object *object = objects_find(kind, (uintptr_t)value);

    if (object && (!newest || !*newest || object->serial <= *newest)) {
        census_release(object, call);
        objects_remove(object);
    }
    objects_unlock();
}

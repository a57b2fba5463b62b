#include "gpu/memory.h"

#include "explain/memory_held.h"
#include "explain/phrases.h"
#include "gpu/status.h"

#include <sys/sysinfo.h>

void memory_note(const struct call *call, const void *pointer, size_t size, enum memory_type type)
{
    ledger_add(call, KIND_ALLOCATION, pointer,
               (struct entry){.place = vendor.place(call), .bytes = size, .flags = type});
}

static const char *as_bytes(struct why *why, size_t bytes)
{
    static const char units[] = "KMGTP";
    double amount = (double)bytes / 1024;
    size_t unit = 0;

    if (bytes < 1024 || bytes > INT64_MAX)
        return phrase(why, "%s bytes", as_size(why, bytes));
    for (; amount >= 1024 && units[unit + 1]; unit++)
        amount /= 1024;

    /* In whole numbers, since %f would follow the program's locale. */
    unsigned hundredths = (unsigned)(amount * 100 + 0.5);

    return phrase(why, "%u.%02u %ciB", hundredths / 100, hundredths % 100, units[unit]);
}

/* With no device, it counts pinned host memory. */
static size_t bytes_taken(struct object *object, const void *device)
{
    if (object->key.kind != KIND_ALLOCATION && object->key.kind != KIND_PHYSICAL)
        return 0;

    const struct entry *entry = entry_of(object);
    bool counts = device ? entry->flags < MEMORY_MANAGED && entry->place.device == *(int *)device
                         : entry->flags >= MEMORY_PINNED;

    return counts ? entry->bytes : 0;
}

static void remark_on_holdings(struct why *why, const int *device)
{
    struct memory_held held = memory_held(bytes_taken, device);

    if (held.count)
        why_remark(why, "this process holds %s %s", as_bytes(why, held.bytes),
                   device ? "there" : "of pinned memory");
}

static const char *as_request(struct why *why, size_t size)
{
    return phrase(why, "asked for %s", as_bytes(why, size));
}

static void explain_lack_on_host(struct why *why, size_t size)
{
    struct sysinfo machine;

    why_broken(why, GPU_OUT_OF_MEMORY, "%s of pinned host memory", as_request(why, size));
    if (sysinfo(&machine) == 0)
        text_append_format(&why->finding, ", and the machine has %s of RAM",
                           as_bytes(why, machine.totalram * machine.mem_unit));
    remark_on_holdings(why, NULL);
}

static void explain_lack_on_device(struct why *why, size_t size)
{
    int device = vendor.place(why->call).device;
    size_t available = 0, total = 0;

    vendor.memory(why->call, &available, &total);
    if (!total)
        return;
    why_broken(why, GPU_OUT_OF_MEMORY, "%s on device %d, which has %s free of %s%s",
               as_request(why, size), device, as_bytes(why, available), as_bytes(why, total),
               size > total ? ", so it could never fit" : "");
    remark_on_holdings(why, &device);
}

void remark_on_memory(struct why *why)
{
    size_t available = 0, total = 0;

    if (why->code != GPU_OUT_OF_MEMORY || why->rank)
        return;
    vendor.memory(why->call, &available, &total);
    if (!total)
        return;

    int device = vendor.place(why->call).device;

    why_remark(why, "device %d has %s free of %s", device, as_bytes(why, available),
               as_bytes(why, total));
    remark_on_holdings(why, &device);
}

void check_allocation(struct why *why, size_t size, enum memory_type type)
{
    if (size == 0)
        why_suspect(why, GPU_INVALID_VALUE, "size is 0");
    else if (why->code == GPU_OUT_OF_MEMORY)
        (type >= MEMORY_PINNED ? explain_lack_on_host : explain_lack_on_device)(why, size);
    else if (size > INT64_MAX)
        why_broken(why, GPU_INVALID_VALUE, "size is %s", as_size(why, size));
}

void check_pitched_allocation(struct why *why, size_t width, size_t height)
{
    size_t size = multiply_sizes(width, height), available = 0, total = 0;

    if (size == 0) {
        why_suspect(why, GPU_INVALID_VALUE, "a side of the allocation is 0");
        return;
    }
    check_allocation(why, size, MEMORY_DEVICE);
    if (why->code == GPU_INVALID_VALUE)
        vendor.memory(why->call, &available, &total);
    if (total && size > total)
        why_broken(why, GPU_INVALID_VALUE,
                   "%s rows of %s bytes make %s, and the device has only %s", as_size(why, height),
                   as_size(why, width), as_bytes(why, size), as_bytes(why, total));
}

static enum memory_type family_of(enum memory_type type)
{
    return type < MEMORY_PINNED ? MEMORY_DEVICE : type;
}

void check_free(struct why *why, const void *pointer, enum memory_type type)
{
    int64_t code = ONE_OF(why, GPU_INVALID_VALUE, GPU_INVALID_DEVICE_POINTER, GPU_NOT_REGISTERED);

    if (code != why->code)
        return;

    struct fate fate = pointer_fate(why, pointer);

    if (fate.state != FATE_ALIVE) {
        blame_missing_allocation(why, code, "the pointer", pointer, &fate);
    } else if (check_pointer_is_start(why, code, "the pointer", fate.entry.bytes,
                                      (uintptr_t)pointer - fate.value)) {
        tell_origin(why, &fate);
    } else if (fate.entry.made.name && family_of(fate.entry.flags) != family_of(type) &&
               why_broken(why, code, "this call is for %s, but the pointer is to ",
                          type == MEMORY_DEVICE   ? "device memory"
                          : type == MEMORY_PINNED ? "pinned host memory"
                                                  : "registered host memory")) {
        tell_allocation(why, &why->finding, &fate);
    }
}

static struct fate find_overlap(uint64_t start, size_t size)
{
    struct fate fate = {0};

    objects_lock();
    for (struct object *each = objects_first(); each && !fate.state; each = objects_next(each))
        if (each->key.kind == KIND_ALLOCATION &&
            (object_value(each) - start < size || start - object_value(each) < each->range_size))
            fate = fate_of(each);
    objects_unlock();
    return fate;
}

void check_registration(struct why *why, const void *pointer, size_t size)
{
    struct fate other = find_overlap((uintptr_t)pointer, size);
    char byte;

    if (!pointer)
        why_broken(why, GPU_INVALID_VALUE, "the pointer is NULL");
    else if (other.state && why_broken(why, ONE_OF(why, GPU_ALREADY_REGISTERED, GPU_INVALID_VALUE),
                                       "the range of %s bytes overlaps ", as_size(why, size)))
        tell_allocation(why, &why->finding, &other);
    else if (size && !peek(&byte, (const void *)((uintptr_t)pointer + size - 1), 1))
        why_broken(why, ONE_OF(why, GPU_INVALID_VALUE, GPU_OUT_OF_MEMORY),
                   "the last of the %s bytes is not readable host memory", as_size(why, size));
    if (!why->rank)
        check_allocation(why, size, MEMORY_REGISTERED);
}

void check_known_pointer(struct why *why, const void *pointer)
{
    struct fate fate = ledger_fate_of_address((uintptr_t)pointer);

    if (fate.state != FATE_ALIVE)
        blame_missing_allocation(
            why, ONE_OF(why, GPU_INVALID_VALUE, GPU_INVALID_DEVICE_POINTER, GPU_NOT_FOUND),
            "the pointer", pointer, &fate);
}

static void check_type(struct why *why, const void *pointer, const char *wanted, bool is_managed)
{
    struct fate fate = ledger_fate_of_address((uintptr_t)pointer);
    bool fits =
        is_managed ? fate.entry.flags == MEMORY_MANAGED : fate.entry.flags >= MEMORY_MANAGED;

    if (fate.state != FATE_ALIVE)
        check_known_pointer(why, pointer);
    else if (!fits && why_suspect(why, GPU_INVALID_VALUE,
                                  "this call is for %s, but the pointer is to ", wanted))
        tell_allocation(why, &why->finding, &fate);
}

void check_mapped_pointer(struct why *why, const void *pointer)
{
    check_type(why, pointer, "pinned or registered host memory", false);
}

void check_managed_range(struct why *why, const void *pointer, size_t size)
{
    if (size == 0)
        why_broken(why, GPU_INVALID_VALUE, "size is 0");
    check_pointer(why, "the pointer", pointer, size, SIDE_ANY);
    check_type(why, pointer, "managed memory", true);
}

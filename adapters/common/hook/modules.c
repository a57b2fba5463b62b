/* Finding backends' libraries among the loaded objects, and sending their functions to stubs. */
#include "common/hook/engine.h"
#include "common/hook/image.h"
#include "common/hook/names.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

enum { MODULE_COUNT = 64 };

struct hook_slot hook_slots[HOOK_SLOT_COUNT];

struct hook_adapter hook_adapters[HOOK_ADAPTER_COUNT] = {
    {.name = "cuda"}, {.name = "hip"}, {.name = "level_zero"}, {.name = "opencl"}};

/* These are written inside dl_iterate_phdr alone, under its lock. */
static struct hook_module modules[MODULE_COUNT];
static size_t modules_used, slots_used;
static unsigned long long loads_scanned;

struct scan {
    unsigned long long loads; /* the count of objects ever loaded, when it began */
    bool hooked_any;
};

struct hook_adapter *modules_find_adapter(const char *name, size_t length)
{
    for (size_t i = 0; i < HOOK_ADAPTER_COUNT; i++)
        if (strlen(hook_adapters[i].name) == length &&
            memcmp(hook_adapters[i].name, name, length) == 0)
            return &hook_adapters[i];
    return NULL;
}

static const struct hook_module *module_holding(const void *address)
{
    size_t count = __atomic_load_n(&modules_used, __ATOMIC_ACQUIRE);

    for (const struct hook_module *module = modules; module < modules + count; module++)
        if ((uintptr_t)address >= module->start && (uintptr_t)address < module->end &&
            __atomic_load_n(&module->adapter, __ATOMIC_ACQUIRE))
            return module;
    return NULL;
}

bool modules_hold(const struct hook_adapter *adapter, const void *address)
{
    const struct hook_module *module = module_holding(address);

    return module && module->adapter == adapter;
}

static uintptr_t stub_of(const struct hook_slot *slot)
{
    return (uintptr_t)(hook_code.stubs + (slot - hook_slots) * HOOK_STUB_SIZE);
}

static bool is_hooked_symbol(const struct image *image, const struct hooked_library *library,
                             const image_symbol *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
           names_is_hooked(library, image->strings + symbol->st_name);
}

/* The symbols are asked, because a library may be unloaded and come back at the same address. */
static struct hook_module *module_of(const struct image *image,
                                     const struct hooked_library *library)
{
    for (size_t i = 0, count = image_count_symbols(image); i < count; i++) {
        if (!is_hooked_symbol(image, library, &image->symbols[i]))
            continue;

        uintptr_t address = image->object->dlpi_addr + image->symbols[i].st_value;
        size_t slot = (address - (uintptr_t)hook_code.stubs) / HOOK_STUB_SIZE;

        return slot < HOOK_SLOT_COUNT ? &modules[hook_slots[slot].module - modules] : NULL;
    }
    return NULL;
}

static int mark_module(struct dl_phdr_info *object, size_t size, void *data)
{
    const struct hooked_library *library = names_find_library(object->dlpi_name);
    struct image image;
    struct hook_module *module =
        library && image_read(&image, object) ? module_of(&image, library) : NULL;

    (void)size, (void)data;
    if (module)
        module->seen = true;
    return 0;
}

static void release_unloaded_modules(void)
{
    dl_iterate_phdr(mark_module, NULL);
    for (size_t i = 0; i < slots_used; i++)
        if (hook_slots[i].module && !hook_slots[i].module->seen)
            hook_slots[i].module = NULL;
    for (size_t i = 0; i < modules_used; i++) {
        if (modules[i].adapter && !modules[i].seen)
            __atomic_store_n(&modules[i].adapter, NULL, __ATOMIC_RELEASE);
        modules[i].seen = false;
    }
}

static void redirect(const struct image *image, image_symbol *symbol, struct hook_slot *slot,
                     const struct hook_module *module)
{
    static const int first_call = 1;
    uintptr_t base = image->object->dlpi_addr;

    *slot = (struct hook_slot){.entry = hook_code.trampoline,
                               .target = (void *)(base + symbol->st_value),
                               .gate = &first_call,
                               .symbol = image->strings + symbol->st_name};
    names_simplify(slot->symbol, slot->name);
    __atomic_store_n(&slot->module, module, __ATOMIC_RELEASE);
    /* The dynamic linker adds the base back, and the sum wraps around if it must. */
    __atomic_store_n(&symbol->st_value, stub_of(slot) - base, __ATOMIC_RELEASE);
}

static int redirect_symbols(const struct image *image, const struct hooked_library *library,
                            const struct hook_module *module)
{
    size_t count = image_count_symbols(image), size = count * sizeof(image_symbol), slot = 0;
    int error = image_set_writable(image, image->symbols, size, true);

    for (size_t i = 0; i < count && !error; i++) {
        if (!is_hooked_symbol(image, library, &image->symbols[i]))
            continue;
        while (slot < HOOK_SLOT_COUNT && hook_slots[slot].module)
            slot++;
        if (slot == HOOK_SLOT_COUNT)
            error = ENOSPC;
        else
            redirect(image, &image->symbols[i], &hook_slots[slot++], module);
    }
    slots_used = slot > slots_used ? slot : slots_used;
    image_set_writable(image, image->symbols, size, false);
    return error;
}

static int hook_object(struct dl_phdr_info *object, size_t size, void *data)
{
    const struct hooked_library *library = names_find_library(object->dlpi_name);
    struct scan *scan = data;
    struct image image;

    (void)size;
    if (!library || !image_read(&image, object) || module_of(&image, library))
        return 0;

    struct hook_adapter *adapter = modules_find_adapter(library->adapter, strlen(library->adapter));
    struct hook_module *module = modules;
    int error = ENOSPC;

    if (!__atomic_load_n(&adapter->wanted, __ATOMIC_ACQUIRE))
        return 0;
    while (module < modules + MODULE_COUNT && module->adapter)
        module++;
    if (module < modules + MODULE_COUNT) {
        module->start = image.start;
        module->end = image.end;
        __atomic_store_n(&module->adapter, adapter, __ATOMIC_RELEASE);
        if (module == modules + modules_used)
            __atomic_store_n(&modules_used, modules_used + 1, __ATOMIC_RELEASE);
        error = redirect_symbols(&image, library, module);
        scan->hooked_any = true;
    }
    if (error)
        __atomic_store_n(&adapter->error, error, __ATOMIC_RELAXED);
    return 0;
}

static void rebind_reference(const struct image *image, const char *symbol, void **place)
{
    /* A packed structure may hold a pointer that no single store could replace. */
    if ((uintptr_t)place % sizeof *place != 0)
        return;

    void *target = *place;
    const struct hook_module *module = module_holding(target);

    /* A backend keeps its own references, from which it may work out where it is installed. */
    if (!module || modules_hold(module->adapter, place))
        return;
    for (const struct hook_slot *slot = hook_slots; slot < hook_slots + slots_used; slot++) {
        if (slot->target != target || slot->module != module || strcmp(slot->symbol, symbol) != 0)
            continue;
        if (image_set_writable(image, place, sizeof *place, true) == 0) {
            __atomic_store_n(place, (void *)stub_of(slot), __ATOMIC_RELEASE);
            image_set_writable(image, place, sizeof *place, false);
        }
        return;
    }
}

static int rebind_object(struct dl_phdr_info *object, size_t size, void *data)
{
    struct image image;

    (void)size, (void)data;
    if (image_read(&image, object))
        image_visit_references(&image, rebind_reference);
    return 0;
}

static int count_loads(struct dl_phdr_info *first, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = first->dlpi_adds;
    return 1;
}

enum { SCAN_DONE = 1, SCAN_OVERTAKEN };

/* As a callback it holds the lock on the list of objects, which the inner walks take again. */
static int scan_locked(struct dl_phdr_info *first, size_t size, void *data)
{
    struct scan *scan = data;

    (void)size;
    if (first->dlpi_adds != scan->loads)
        return SCAN_OVERTAKEN;
    release_unloaded_modules();
    dl_iterate_phdr(hook_object, scan);
    if (scan->hooked_any)
        dl_iterate_phdr(rebind_object, NULL);
    __atomic_store_n(&loads_scanned, scan->loads, __ATOMIC_RELEASE);
    return SCAN_DONE;
}

void modules_scan(bool forced)
{
    struct scan scan = {0};
    Dl_info unused;

    if (!hook_code.stubs)
        return;
    do {
        dl_iterate_phdr(count_loads, &scan.loads);
        if (!forced && scan.loads == __atomic_load_n(&loads_scanned, __ATOMIC_ACQUIRE))
            return;
        /* This waits for another thread's dlopen, whose objects are listed before they are
         * relocated and must not be patched until then. */
        dladdr(NULL, &unused);
    } while (dl_iterate_phdr(scan_locked, &scan) == SCAN_OVERTAKEN);
}

#include "hook/tables.h"

#include "base/hash.h"
#include "hook/slots/processor.h"

#include <string.h>

enum { MODULE_COUNT = 64 };

static struct hook_module modules[MODULE_COUNT];
static atomic_size_t modules_used, slots_used;
static size_t first_free_slot;

struct hook_module *tables_add_module(struct hook_adapter *adapter, const struct image *image)
{
    struct hook_module *module = modules;

    while (module < modules + MODULE_COUNT && module->adapter)
        module++;
    if (module == modules + MODULE_COUNT)
        return NULL;
    *module = (struct hook_module){.image = *image};
    __atomic_store_n(&module->adapter, adapter, __ATOMIC_RELEASE);
    if (module == modules + modules_used)
        modules_used++;
    return module;
}

struct hook_slot *tables_take_slot(void)
{
    while (first_free_slot < HOOK_SLOT_COUNT && hook_slots[first_free_slot].adapter)
        first_free_slot++;
    return first_free_slot < HOOK_SLOT_COUNT ? &hook_slots[first_free_slot] : NULL;
}

void tables_publish_slot(struct hook_slot *slot, struct hook_module *module)
{
    slot->module = module;
    if (module) {
        slot->next = module->slots;
        __atomic_store_n(&module->slots, slot, __ATOMIC_RELEASE);
    }
    if (slot == hook_slots + slots_used)
        slots_used++;
}

void tables_drop_unloaded(void)
{
    for (struct hook_module *module = modules; module < modules + modules_used; module++) {
        if (module->adapter && !module->is_loaded) {
            __atomic_store_n(&module->adapter, NULL, __ATOMIC_RELEASE);
            for (struct hook_slot *slot = module->slots; slot; slot = slot->next)
                slot->adapter = NULL;
            first_free_slot = 0;
        }
        module->is_loaded = false;
    }
}

void *tables_stub_of(const struct hook_slot *slot)
{
    return (void *)(processor.stubs + (size_t)(slot - hook_slots) * processor.stub_size);
}

struct hook_slot *tables_slot_of(const void *address)
{
    if (!processor.stubs)
        return NULL;

    size_t index = ((uintptr_t)address - (uintptr_t)processor.stubs) / processor.stub_size;

    return index < slots_used && hook_slots[index].adapter ? &hook_slots[index] : NULL;
}

struct hook_slot *tables_next_slot(const struct hook_adapter *adapter, struct hook_slot *slot)
{
    for (slot = slot ? slot + 1 : hook_slots; slot < hook_slots + slots_used; slot++)
        if (slot->adapter == adapter)
            return slot;
    return NULL;
}

uint32_t tables_hash_symbol(const char *symbol)
{
    return (uint32_t)hash_string(0, symbol);
}

const char *tables_symbol_name(const struct hook_slot *slot)
{
    const image_symbol *symbol = slot->symbol;

    return symbol ? slot->module->image.strings + symbol->st_name : "";
}

const char *urlast_hook_symbol(const struct hook_slot *slot)
{
    return tables_symbol_name(slot);
}

bool tables_is_within(const struct hook_module *caller, const struct hook_slot *slot)
{
    if (!caller || caller->adapter != slot->adapter)
        return false;
    return caller == slot->module ||
           !(caller->stands_apart || (slot->module && slot->module->stands_apart));
}

struct hook_module *urlast_hook_module(const void *address)
{
    for (struct hook_module *module = modules, *end = modules + modules_used; module < end;
         module++)
        if (image_holds(&module->image, address) &&
            __atomic_load_n(&module->adapter, __ATOMIC_ACQUIRE))
            return module;
    return NULL;
}

void *urlast_hook_unwrap(void *function)
{
    const struct hook_slot *slot = tables_slot_of(function);

    return slot ? slot->target : function;
}

void *urlast_hook_sibling(const struct hook_slot *slot, const char *name)
{
    const struct hook_module *module = slot->module;

    for (const struct hook_slot *each = module ? module->slots : NULL; each; each = each->next)
        if (strcmp(each->name, name) == 0 && each->symbol &&
            image_is_default_version(&module->image, each->symbol))
            return each->target;
    return NULL;
}

void urlast_hook_stand_aside(struct hook_module *module)
{
    for (struct hook_slot *slot = module->slots; slot; slot = slot->next)
        __atomic_store_n(&slot->entry, slot->target, __ATOMIC_RELEASE);
}

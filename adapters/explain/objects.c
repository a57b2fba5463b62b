#include "objects.h"

#include "base/lock.h"

#include <utlist.h>

enum { RELEASED_KEPT = 1024 };

LOCK_DEFINE(table_lock);
static struct object *table;
static _Atomic uint64_t newest_serial;
static _Atomic bool lost_something;
static struct object_key released[RELEASED_KEPT];
static size_t release_count;

void objects_lock(void)
{
    lock_take(&table_lock);
}

void objects_unlock(void)
{
    lock_drop(&table_lock);
}

/* uthash takes the low bits, in which handles differ least, so the high bits are folded in. */
static unsigned hash_of(struct object_key key)
{
    uint64_t mixed = (key.value.negated + (key.kind << 47)) * UINT64_C(0x9e3779b97f4a7c15);

    return (unsigned)(mixed >> 32 ^ mixed >> 48);
}

struct object *objects_find(unsigned kind, uint64_t value)
{
    struct object_key key = {disguise(value), kind};
    unsigned hash = hash_of(key);
    struct object *object;

    HASH_FIND_BYHASHVALUE(hh, table, &key, sizeof key, hash, object);
    return object;
}

static struct object *insert(unsigned kind, uint64_t value, const void *payload,
                             size_t payload_size)
{
    struct object *object = malloc(sizeof *object + payload_size);

    if (!object)
        return NULL;
    *object = (struct object){.references = 1,
                              .serial = LOAD_RELAXED(newest_serial) + 1,
                              .key = {disguise(value), kind},
                              .lifelines = 1,
                              .listed = true};
    if (payload_size)
        memcpy(object->payload, payload, payload_size);

    unsigned hash = hash_of(object->key);

    HASH_ADD_BYHASHVALUE(hh, table, key, sizeof object->key, hash, object);
    if (!object->hh.tbl) {
        free(object);
        return NULL;
    }
    atomic_store_explicit(&newest_serial, object->serial, memory_order_release);
    return object;
}

static unsigned tie_count(const struct object *object)
{
    return object->parent.target ? 1 + object->other_tie_count : 0;
}

static struct object_tie tie_at(const struct object *object, unsigned index)
{
    return index ? object->other_ties[index - 1] : object->parent;
}

static void gain_lifeline(struct object *object)
{
    if (object->lifelines++)
        return;
    for (unsigned i = 0; i < tie_count(object); i++)
        if (tie_at(object, i).tie == TIE_KEEPS)
            gain_lifeline(tie_at(object, i).target);
}

static void lose_lifeline(struct object *object)
{
    if (--object->lifelines)
        return;
    for (unsigned i = 0; i < tie_count(object); i++)
        if (tie_at(object, i).tie == TIE_KEEPS)
            lose_lifeline(tie_at(object, i).target);
}

static bool add_other_tie(struct object *object, struct object_tie tie)
{
    size_t count = object->other_tie_count;

    /* The array is full whenever its count is 0 or a power of two. */
    if ((count & (count - 1)) == 0) {
        struct object_tie *ties = realloc(object->other_ties, (count ? 2 * count : 1) * sizeof tie);

        if (!ties)
            return false;
        object->other_ties = ties;
    }
    object->other_ties[object->other_tie_count++] = tie;
    return true;
}

static bool is_part(const struct object *object)
{
    return object->parent.tie == TIE_PART_OF;
}

void objects_tie(struct object *object, struct object *target, enum tie tie)
{
    if (!target || (tie != TIE_PART_OF && is_part(target)) || is_part(object))
        return;
    if (!object->parent.target) {
        object->parent = (struct object_tie){target, tie};
        DL_APPEND(target->children, object);
    } else if (!add_other_tie(object, (struct object_tie){target, tie})) {
        target->uncounted = true;
        lost_something = true;
        return;
    }
    if (tie != TIE_PART_OF)
        target->keepers++;
    if (tie == TIE_KEEPS && object->lifelines)
        gain_lifeline(target);
}

static void unlist(struct object *object)
{
    if (!object->listed || !table)
        return;
    object->listed = false;
    HASH_DELETE(hh, table, object);
    if (object->on_leaving)
        object->on_leaving(object);
}

/* A part has no other tie and no keeper, so removing it frees none of its siblings. */
static void remove_parts(struct object *object)
{
    for (struct object *child = object->children, *next; child; child = next) {
        next = child->next;
        if (is_part(child))
            objects_remove(child);
    }
}

static void free_if_unused(struct object *object)
{
    if (object->references || object->keepers)
        return;
    if (object->listed && !object->uncounted)
        released[release_count++ % RELEASED_KEPT] = object->key;
    unlist(object);
    remove_parts(object);
    if (object->parent.target)
        DL_DELETE(object->parent.target->children, object);
    for (unsigned i = 0; i < tie_count(object); i++) {
        struct object_tie tie = tie_at(object, i);

        if (tie.tie != TIE_PART_OF) {
            tie.target->keepers--;
            free_if_unused(tie.target);
        }
    }
    free(object->other_ties);
    free(object);
}

struct object *objects_add(unsigned kind, uint64_t value, struct object_tie parent,
                           const void *payload, size_t payload_size)
{
    struct object *older = objects_find(kind, value);

    /* The older object may be the parent's last keeper. */
    if (parent.target)
        parent.target->keepers++;
    if (older)
        objects_remove(older);

    struct object *object = insert(kind, value, payload, payload_size);

    if (object)
        objects_tie(object, parent.target, parent.tie);
    else
        lost_something = true;
    if (parent.target) {
        parent.target->keepers--;
        free_if_unused(parent.target);
    }
    /* A part has then ended with its parent. */
    return older ? objects_find(kind, value) : object;
}

void objects_retain(struct object *object)
{
    if (!object->permanent && object->references++ == 0)
        gain_lifeline(object);
}

void objects_release(struct object *object)
{
    if (object->permanent || !object->references || --object->references)
        return;
    lose_lifeline(object);
    free_if_unused(object);
}

/* Objects that are tied to it keep it in memory, out of the table, until they end. */
void objects_remove(struct object *object)
{
    unlist(object);
    remove_parts(object);
    if (object->references)
        lose_lifeline(object);
    object->references = 0;
    free_if_unused(object);
}

uint64_t objects_newest_serial(void)
{
    return newest_serial;
}

bool objects_was_released(unsigned kind, uint64_t value)
{
    for (size_t i = 0; i < RELEASED_KEPT && i < release_count; i++)
        if (released[i].kind == kind && reveal(released[i].value) == value)
            return true;
    return false;
}

bool objects_are_complete(void)
{
    return !lost_something;
}

void objects_visit(void (*visit)(struct object *object))
{
    for (struct object *object = table; object; object = object->hh.next)
        visit(object);
}

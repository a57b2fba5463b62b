#include "objects.h"

#include "base/lock.h"

#include <utlist.h>

/* uthash grows only once a chain has 10 objects, so a small table would be slow to search. */
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS_LOG2 10U
#define HASH_INITIAL_NUM_BUCKETS (1U << HASH_INITIAL_NUM_BUCKETS_LOG2)

enum { RELEASED_KEPT = 1024 };

LOCK_DEFINE(table_lock);
static struct object *table;
static _Atomic uint64_t newest_serial;
static _Atomic bool lost_something;
static struct object_key released[RELEASED_KEPT];
static size_t release_count;
static void (*observer)(struct object *object);

void objects_observe(void (*changed)(struct object *object))
{
    observer = changed;
}

static void announce(struct object *object)
{
    if (object->census.site)
        observer(object);
}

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

/* Calls `change` on each object that this one keeps alive. */
static ALWAYS_INLINE void for_each_kept(const struct object *object,
                                        void (*change)(struct object *kept))
{
    if (object->parent.target && object->parent.tie == TIE_KEEPS)
        change(object->parent.target);
    for (unsigned i = 0; i < object->other_tie_count; i++)
        if (object->other_ties[i].tie == TIE_KEEPS)
            change(object->other_ties[i].target);
}

static void gain_lifeline(struct object *object)
{
    if (object->lifelines++ == 0)
        for_each_kept(object, gain_lifeline);
}

static void lose_lifeline(struct object *object)
{
    if (--object->lifelines == 0)
        for_each_kept(object, lose_lifeline);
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

static bool may_tie(struct object_tie tie)
{
    return tie.target && (tie.tie == TIE_PART_OF || !is_part(tie.target));
}

static void count_keeper(const struct object *keeper, struct object_tie tie)
{
    if (tie.tie != TIE_PART_OF)
        tie.target->keepers++;
    if (tie.tie == TIE_KEEPS && keeper->lifelines)
        gain_lifeline(tie.target);
}

static void tie_to_parent(struct object *object, struct object_tie parent)
{
    object->parent = parent;
    DL_APPEND(parent.target->children, object);
    count_keeper(object, parent);
}

void objects_tie(struct object *object, struct object *target, enum tie tie)
{
    struct object_tie added = {target, tie};

    if (!may_tie(added) || is_part(object))
        return;
    if (!object->parent.target) {
        tie_to_parent(object, added);
    } else if (add_other_tie(object, added)) {
        count_keeper(object, added);
    } else {
        target->uncounted = true;
        lost_something = true;
    }
}

static void unlist(struct object *object)
{
    if (!object->listed || !table)
        return;
    object->listed = false;
    HASH_DELETE(hh, table, object);
    if (object->on_leaving)
        object->on_leaving(object);
    announce(object);
}

/* A part has no other tie and no keeper, so removing it frees none of its siblings. */
static void remove_parts(struct object *object)
{
    for (struct object *child = object->children, *next; child; child = next) {
        next = child->next;
        if (!is_part(child))
            continue;
        /* objects_add may be holding the part in memory, and it must not point here then. */
        DL_DELETE(object->children, child);
        child->parent.target = NULL;
        objects_remove(child);
    }
}

static void end(struct object *object);

static void end_if_unused(struct object *object)
{
    if (!object->references && !object->keepers)
        end(object);
}

static void let_go(struct object *kept)
{
    kept->keepers--;
    end_if_unused(kept);
}

static void end(struct object *object)
{
    if (object->listed && !object->uncounted)
        released[release_count++ % RELEASED_KEPT] = object->key;
    unlist(object);
    remove_parts(object);
    if (object->parent.target) {
        DL_DELETE(object->parent.target->children, object);
        if (!is_part(object))
            let_go(object->parent.target);
    }
    if (object->other_ties) {
        for (unsigned i = 0; i < object->other_tie_count; i++)
            let_go(object->other_ties[i].target);
        free(object->other_ties);
    }
    free(object);
}

static struct object *add_new(unsigned kind, uint64_t value, struct object_tie parent,
                              const void *payload, size_t payload_size)
{
    struct object *object = insert(kind, value, payload, payload_size);

    if (!object)
        lost_something = true;
    else if (may_tie(parent))
        tie_to_parent(object, parent);
    return object;
}

struct object *objects_add(unsigned kind, uint64_t value, struct object_tie parent,
                           const void *payload, size_t payload_size)
{
    struct object *older = objects_find(kind, value);

    if (LIKELY(!older))
        return add_new(kind, value, parent, payload, payload_size);

    /* The older object may be the parent's last keeper. If so, and the new one is a part, it ends
     * at once. */
    if (parent.target)
        parent.target->keepers++;
    objects_remove(older);
    add_new(kind, value, parent, payload, payload_size);
    if (parent.target)
        let_go(parent.target);
    return objects_find(kind, value);
}

void objects_retain(struct object *object)
{
    if (object->permanent || object->references++)
        return;
    gain_lifeline(object);
    announce(object);
}

void objects_release(struct object *object)
{
    if (object->permanent || !object->references || --object->references)
        return;
    lose_lifeline(object);
    if (object->keepers)
        announce(object);
    end_if_unused(object);
}

/* Objects that are tied to it keep it in memory, out of the table, until they end. */
void objects_remove(struct object *object)
{
    unlist(object);
    remove_parts(object);
    if (object->references)
        lose_lifeline(object);
    object->references = 0;
    end_if_unused(object);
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

struct object *objects_first(void)
{
    return table;
}

void objects_visit(void (*visit)(struct object *object))
{
    for (struct object *object = table; object; object = objects_next(object))
        visit(object);
}

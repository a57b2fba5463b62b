#include "objects.h"

#include "arguments.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SHARD_BITS = 4, SHARDS = 1 << SHARD_BITS, FIRST_BUCKETS = 64, RELEASED_KEPT = 64 };

static struct shard {
    _Alignas(64) pthread_mutex_t lock;
    _Atomic uint64_t serial;
    struct object **buckets;
    size_t bucket_count, count, releases;
    struct {
        uintptr_t inverted; /* so that a leak checker does not take it for a reference */
        enum kind kind;
    } released[RELEASED_KEPT];
} shards[SHARDS];

_Atomic size_t objects_open_user_events, objects_allocations;

static void lock_all(void)
{
    for (size_t i = 0; i < SHARDS; i++)
        pthread_mutex_lock(&shards[i].lock);
}

static void unlock_all(void)
{
    for (size_t i = 0; i < SHARDS; i++)
        pthread_mutex_unlock(&shards[i].lock);
}

__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(lock_all, unlock_all, unlock_all);
}

static uint64_t hash_address(const void *handle)
{
    return (uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15);
}

static struct shard *shard_of(const void *handle)
{
    return &shards[hash_address(handle) >> (64 - SHARD_BITS)];
}

static struct object **bucket_of(const struct shard *shard, const void *handle)
{
    return &shard->buckets[(hash_address(handle) >> 32) & (shard->bucket_count - 1)];
}

/* Returns the link that points to the object, or NULL. */
static struct object **find(const struct shard *shard, const void *handle)
{
    if (!shard->buckets)
        return NULL;
    for (struct object **link = bucket_of(shard, handle); *link; link = &(*link)->next)
        if ((*link)->handle == handle)
            return link;
    return NULL;
}

static void link_in(struct shard *shard, struct object *object)
{
    struct object **bucket = bucket_of(shard, object->handle);

    object->next = *bucket;
    *bucket = object;
}

static void grow(struct shard *shard)
{
    size_t old_count = shard->bucket_count, count = old_count ? 2 * old_count : FIRST_BUCKETS;
    struct object **old = shard->buckets, **buckets = calloc(count, sizeof *buckets);

    if (!buckets)
        return;
    shard->buckets = buckets;
    shard->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (struct object *object = old[i], *next; object; object = next) {
            next = object->next;
            link_in(shard, object);
        }
    }
    free(old);
}

static void discard(struct shard *shard, struct object **link)
{
    struct object *object = *link;
    size_t place = shard->releases++ % RELEASED_KEPT;

    shard->released[place].inverted = ~(uintptr_t)object->handle;
    shard->released[place].kind = object->kind;
    *link = object->next;
    shard->count--;
    if (object->kind == KIND_KERNEL)
        arguments_forget(object->handle, object->arguments);
    if (object->kind == KIND_ALLOCATION)
        objects_allocations--;
    if (object->user_event && !object->settled)
        objects_open_user_events--;
    for (struct attachment *each = object->attachments, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(object);
}

static void insert(struct shard *shard, const struct object *model)
{
    if (shard->count >= shard->bucket_count)
        grow(shard);

    struct object *object = shard->buckets ? malloc(sizeof *object) : NULL;

    if (!object)
        return;
    *object = *model;
    object->references = 1;
    object->serial = shard->serial + 1;
    atomic_store_explicit(&shard->serial, object->serial, memory_order_release);
    link_in(shard, object);
    shard->count++;
    if (object->kind == KIND_KERNEL)
        arguments_follow(object->handle, object->arguments);
    if (object->kind == KIND_ALLOCATION)
        objects_allocations++;
    if (object->user_event)
        objects_open_user_events++;
}

void objects_add(const struct object *object)
{
    struct shard *shard = shard_of(object->handle);

    pthread_mutex_lock(&shard->lock);

    struct object **older = find(shard, object->handle);

    if (older)
        discard(shard, older);
    insert(shard, object);
    pthread_mutex_unlock(&shard->lock);
}

struct object *objects_lock(const void *handle)
{
    struct shard *shard = shard_of(handle);

    pthread_mutex_lock(&shard->lock);

    struct object **link = find(shard, handle);

    return link ? *link : NULL;
}

void objects_unlock(const void *handle)
{
    pthread_mutex_unlock(&shard_of(handle)->lock);
}

bool objects_get(const void *handle, struct object *copy)
{
    static const struct object none;
    const struct object *object = objects_lock(handle);

    *copy = *(object ? object : &none);
    objects_unlock(handle);
    copy->next = NULL;
    copy->attachments = NULL;
    return object != NULL;
}

uint64_t objects_mark(const void *handle)
{
    return shard_of(handle)->serial;
}

bool objects_release(const void *handle, uint64_t mark, struct attachment **waiters)
{
    struct shard *shard = shard_of(handle);

    pthread_mutex_lock(&shard->lock);

    struct object **link = find(shard, handle);
    bool last = link && !(*link)->root && (*link)->serial <= mark && --(*link)->references == 0;

    if (last && waiters && !kind_is_memory((*link)->kind)) {
        *waiters = (*link)->attachments;
        (*link)->attachments = NULL;
    }
    if (last)
        discard(shard, link);
    pthread_mutex_unlock(&shard->lock);
    return last;
}

enum kind objects_released_kind(const void *handle)
{
    struct shard *shard = shard_of(handle);
    enum kind kind = KIND_NONE;

    pthread_mutex_lock(&shard->lock);
    for (size_t age = 1; age <= RELEASED_KEPT && !kind; age++) {
        size_t place = (shard->releases - age) % RELEASED_KEPT;

        if (shard->released[place].inverted == ~(uintptr_t)handle)
            kind = shard->released[place].kind;
    }
    pthread_mutex_unlock(&shard->lock);
    return kind;
}

void objects_visit(bool (*visit)(const struct object *object, void *data), void *data)
{
    for (struct shard *shard = shards; shard < shards + SHARDS; shard++) {
        pthread_mutex_lock(&shard->lock);
        for (size_t i = 0; i < shard->bucket_count; i++) {
            for (struct object **link = &shard->buckets[i]; *link;) {
                if (visit(*link, data))
                    discard(shard, link);
                else
                    link = &(*link)->next;
            }
        }
        pthread_mutex_unlock(&shard->lock);
    }
}

/* A function and its user data are published together as a binding. A caller counts itself into
 * the binding and then checks that it is still current, so a setter only has to swap the pointer
 * and wait for the count to drain. Bindings are reused but never freed, which makes counting into
 * a stale one harmless. */
#include "logger/callback.h"

#include <stdlib.h>
#include <time.h>

enum { CACHE_LINE = 64, STRIPES = 16, DEEPEST_NESTING = 4 };

struct binding {
    /* Threads count on different cache lines, or two would be ten times slower than one. */
    struct {
        _Alignas(CACHE_LINE) atomic_uint calls;
    } stripes[STRIPES];
    ur_logger_callback_t function;
    void *user_data;
    atomic_int level;
    uint64_t replaced_at; /* a ticket; 0 while current */
    struct binding *next;
};

struct caller {
    struct binding *inside[DEEPEST_NESTING];
    unsigned depth;
    unsigned stripe; /* plus one; 0 before the first call */
};

static _Atomic(struct binding *) current[SLOT_COUNT];
static struct binding *bindings[SLOT_COUNT];
static uint64_t last_ticket;
static pthread_key_t exit_key;
static bool have_exit_key;
static THREAD_LOCAL struct caller caller;

static void forget_other_threads(void);
FORK_SAFE_MUTEX(lock, START_CALLBACKS, (void)0, forget_other_threads());

static atomic_uint *own_count(struct binding *binding)
{
    return &binding->stripes[caller.stripe - 1].calls;
}

static void forget_other_threads(void)
{
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        for (struct binding *binding = bindings[slot]; binding; binding = binding->next)
            for (unsigned i = 0; i < STRIPES; i++)
                atomic_store(&binding->stripes[i].calls, 0);
    for (unsigned i = 0; i < caller.depth; i++)
        atomic_fetch_add(own_count(caller.inside[i]), 1);
}

/* A thread that is cancelled or exits inside a callback must not keep setters waiting. */
static void leave_all(void *unused)
{
    (void)unused;
    while (caller.depth)
        atomic_fetch_sub(own_count(caller.inside[--caller.depth]), 1);
}

__attribute__((constructor(START_CALLBACKS))) static void create_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, leave_all) == 0;
}

OUT_OF_LINE static void enrol_thread(void)
{
    static atomic_uint threads;

    caller.stripe = atomic_fetch_add(&threads, 1) % STRIPES + 1;
    if (have_exit_key)
        pthread_setspecific(exit_key, &caller);
}

static bool would_recurse(const struct binding *binding)
{
    for (unsigned i = 0; i < caller.depth; i++)
        if (caller.inside[i]->function == binding->function)
            return true;
    return caller.depth == DEEPEST_NESTING;
}

void callback_call(unsigned slot, ur_logger_level_t level, const char *message)
{
    struct binding *binding;

    while ((binding = atomic_load(&current[slot]))) {
        if (UNLIKELY(!caller.stripe))
            enrol_thread();

        atomic_uint *count = own_count(binding);

        atomic_fetch_add(count, 1);
        bool still_current = atomic_load(&current[slot]) == binding;

        if (LIKELY(still_current && (int)level >= LOAD_RELAXED(binding->level) &&
                   !would_recurse(binding))) {
            caller.inside[caller.depth++] = binding;
            binding->function(level, message, binding->user_data);
            caller.depth--;
        }
        atomic_fetch_sub(count, 1);
        if (LIKELY(still_current))
            return;
    }
}

static bool is_running(struct binding *binding)
{
    for (unsigned i = 0; i < STRIPES; i++)
        if (atomic_load(&binding->stripes[i].calls))
            return true;
    return false;
}

static struct binding *idle_binding(unsigned slot)
{
    struct binding *binding = bindings[slot];

    while (binding && (!binding->replaced_at || is_running(binding)))
        binding = binding->next;
    if (!binding && (binding = aligned_alloc(CACHE_LINE, sizeof *binding))) {
        *binding = (struct binding){.replaced_at = UINT64_MAX, .next = bindings[slot]};
        bindings[slot] = binding;
    }
    return binding;
}

static void publish(unsigned slot, struct binding *binding)
{
    struct binding *old = atomic_exchange(&current[slot], binding);

    if (old)
        old->replaced_at = last_ticket;
}

bool callback_set(struct slot_range slots, ur_logger_callback_t function, void *user_data,
                  ur_logger_level_t level, uint64_t *ticket)
{
    struct binding *fresh[SLOT_COUNT] = {0};
    bool enough = true;

    pthread_mutex_lock(&lock);
    *ticket = ++last_ticket;
    for (unsigned slot = slots.first; function && enough && slot < slots.end; slot++)
        enough = (fresh[slot] = idle_binding(slot)) != NULL;
    for (unsigned slot = slots.first; enough && slot < slots.end; slot++) {
        if (fresh[slot]) {
            fresh[slot]->function = function;
            fresh[slot]->user_data = user_data;
            fresh[slot]->replaced_at = 0;
            atomic_store(&fresh[slot]->level, (int)level);
        }
        publish(slot, fresh[slot]);
    }
    pthread_mutex_unlock(&lock);
    return enough;
}

static bool old_calls_remain(unsigned slot, uint64_t ticket)
{
    bool remain = false;

    pthread_mutex_lock(&lock);
    for (struct binding *binding = bindings[slot]; binding && !remain; binding = binding->next)
        remain = binding->replaced_at && binding->replaced_at <= ticket && is_running(binding);
    pthread_mutex_unlock(&lock);
    return remain;
}

void callback_wait(struct slot_range slots, uint64_t ticket)
{
    /* Polling keeps any wake-up cost off the logging threads. */
    static const struct timespec pause = {.tv_nsec = 50000};

    for (unsigned slot = slots.first; !caller.depth && slot < slots.end; slot++)
        while (old_calls_remain(slot, ticket))
            nanosleep(&pause, NULL);
}

void callback_set_level(struct slot_range slots, ur_logger_level_t level)
{
    pthread_mutex_lock(&lock);
    for (unsigned slot = slots.first; slot < slots.end; slot++) {
        struct binding *binding = atomic_load(&current[slot]);

        if (binding)
            atomic_store(&binding->level, (int)level);
    }
    pthread_mutex_unlock(&lock);
}

int callback_level(unsigned slot)
{
    struct binding *binding = atomic_load(&current[slot]);

    return binding ? atomic_load(&binding->level) : UR_LOGGER_LEVEL_QUIET;
}

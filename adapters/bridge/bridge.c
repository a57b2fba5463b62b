#include "bridge/bridge.h"

#include "base/hash.h"
#include "base/per_thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Only ever added to; `platform` is stored last. */
static struct route {
    _Atomic(ur_platform_handle_t) platform;
    void *native;
    unsigned source;
} routes[BRIDGE_PLATFORMS];
static atomic_uint routes_taken;

/* What one thread has seen of each source. */
struct view {
    bool showing;
    unsigned shown;
    struct {
        const ur_record_t *aside; /* its record while another source is shown */
        uint64_t fingerprint;     /* of its last error; 0 if that is empty */
        bool logged_as_cleared;
    } sources[BRIDGE_SOURCES];
};

static struct per_thread views;

static const char no_memory[] = "no memory to read the backend's last error";

static void release_view(void *block)
{
    struct view *view = block;

    for (unsigned source = 0; source < BRIDGE_SOURCES; source++)
        urReleaseSnapshot(view->sources[source].aside);
    free(view);
}

__attribute__((constructor)) static void start(void)
{
    per_thread_start(&views, sizeof(struct view), release_view);
}

static const struct route *routes_end(void)
{
    unsigned taken = routes_taken;

    return routes + (taken < BRIDGE_PLATFORMS ? taken : BRIDGE_PLATFORMS);
}

static const struct route *find_route(ur_platform_handle_t platform)
{
    for (const struct route *route = routes; route < routes_end(); route++)
        if (route->platform == platform)
            return route;
    return NULL;
}

ur_result_t bridge_add_platform(unsigned source, ur_platform_handle_t platform, void *native,
                                const char *name)
{
    if (platform && !find_route(platform)) {
        unsigned index = routes_taken++;

        if (index >= BRIDGE_PLATFORMS)
            return ur_link.loader->decline(UR_RESULT_ERROR_OUT_OF_RESOURCES,
                                           "cannot add platform '%s': a bridge's limit is %d", name,
                                           BRIDGE_PLATFORMS);
        routes[index].native = native;
        routes[index].source = source;
        routes[index].platform = platform;
    }
    return ur_link.loader->add_platform(ur_link.adapter, platform, name);
}

ur_platform_handle_t bridge_platform(unsigned source, const void *native)
{
    ur_platform_handle_t only = NULL;
    unsigned count = 0;

    for (const struct route *route = routes; route < routes_end(); route++) {
        if (!route->platform || route->source != source)
            continue;
        if (native && route->native == native)
            return route->platform;
        count += only != route->platform;
        only = route->platform;
    }
    return count == 1 ? only : NULL;
}

bool bridge_has_platforms(unsigned source)
{
    for (const struct route *route = routes; route < routes_end(); route++)
        if (route->platform && route->source == source)
            return true;
    return false;
}

void bridge_show(unsigned source)
{
    struct view *view = per_thread_get(&views);

    if (!view)
        return;
    if (view->showing && view->shown != source) {
        const ur_record_t *leaving = ur_link.loader->last_record(ur_link.adapter);
        const ur_record_t *coming = view->sources[source].aside;

        /* With no memory to keep it aside, the backend's error is read afresh next time. */
        if (leaving->severity != UR_SEVERITY_NONE &&
            urCreateSnapshot(leaving, &view->sources[view->shown].aside) != UR_RESULT_SUCCESS)
            view->sources[view->shown].fingerprint = 0;
        ur_link.loader->adopt(ur_link.adapter, coming ? coming->platform : NULL, coming);
        urReleaseSnapshot(coming);
        view->sources[source].aside = NULL;
    }
    view->showing = true;
    view->shown = source;
}

void bridge_show_no_memory(unsigned source)
{
    ur_failure_t failure = {.platform = bridge_platform(source, NULL),
                            .result = UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
                            .flags = UR_RECORD_NO_CODE,
                            .verbatim = true};

    bridge_show(source);
    ur_link.loader->fail(ur_link.adapter, &failure, no_memory);
}

bool bridge_ran_out_of_memory(void)
{
    const ur_record_t *last = ur_link.loader->last_record(ur_link.adapter);

    /* The loader's stand-in for a record that it could not keep has no sequence number. */
    return last->result == UR_RESULT_ERROR_OUT_OF_HOST_MEMORY &&
           (last->sequence == 0 || strcmp(last->message, no_memory) == 0);
}

/* An error that there was no memory to record is still news at the next query. */
static void look_at(struct view *view, unsigned source, void (*look)(unsigned source))
{
    uint64_t seen_before = view->sources[source].fingerprint;

    look(source);
    if (bridge_ran_out_of_memory())
        view->sources[source].fingerprint = seen_before;
}

void bridge_refresh(ur_platform_handle_t platform, void (*look)(unsigned source))
{
    unsigned looked = 0;

    if (bridge_ran_out_of_memory())
        ur_link.loader->adopt(ur_link.adapter, NULL, NULL);
    for (const struct route *route = routes; route < routes_end(); route++) {
        ur_platform_handle_t known = route->platform;

        if (!known || (platform && platform != known) || looked >> route->source & 1)
            continue;
        looked |= 1U << route->source;

        struct view *view = per_thread_get(&views);

        if (!view) {
            bridge_show_no_memory(route->source);
            return;
        }
        if (platform)
            bridge_show(route->source);
        look_at(view, route->source, look);
    }
}

bool bridge_is_news(unsigned source, int32_t code, const char *text)
{
    struct view *view = per_thread_get(&views);
    uint64_t fingerprint = text && *text ? hash_string((uint32_t)code, text) : (uint32_t)code;

    if (!view || fingerprint == view->sources[source].fingerprint)
        return false;
    view->sources[source].fingerprint = fingerprint;
    view->sources[source].logged_as_cleared = false;
    return fingerprint != 0;
}

void bridge_log_if_cleared(unsigned source, const char *text)
{
    struct view *view = per_thread_get(&views);

    if (!view || !view->showing || view->shown != source || !text || !*text ||
        view->sources[source].logged_as_cleared ||
        ur_link.loader->last_record(ur_link.adapter)->severity != UR_SEVERITY_NONE)
        return;
    view->sources[source].logged_as_cleared = true;
    UR_LOG(UR_LOGGER_LEVEL_WARN,
           "the backend still holds this cleared error, so a repeat of it cannot be seen: %s",
           text);
}

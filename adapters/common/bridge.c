#include "common/bridge.h"

#include "common/fingerprint.h"

#include <pthread.h>
#include <stdatomic.h>

/* Only ever added to; `platform` is stored last. */
static struct route {
    _Atomic(ur_platform_handle_t) platform;
    void *native;
    unsigned source;
} routes[BRIDGE_PLATFORMS];
static atomic_uint routes_taken;

static _Thread_local struct view {
    bool showing;
    unsigned shown;
    const ur_record_t *aside[BRIDGE_SOURCES];
    uint64_t fingerprints[BRIDGE_SOURCES];
} view;

static pthread_key_t exit_key;
static bool have_exit_key;

static void release_aside(void *unused)
{
    (void)unused;
    for (unsigned source = 0; source < BRIDGE_SOURCES; source++) {
        urReleaseSnapshot(view.aside[source]);
        view.aside[source] = NULL;
    }
}

__attribute__((constructor)) static void create_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, release_aside) == 0;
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

bool bridge_is_showing(unsigned source)
{
    return view.showing && view.shown == source;
}

void bridge_show(unsigned source)
{
    if (view.showing && view.shown != source) {
        const ur_record_t *leaving = ur_link.loader->last_record(ur_link.adapter);
        const ur_record_t *coming = view.aside[source];

        /* With no memory to keep it aside, the backend's error is read afresh next time. */
        if (leaving->severity != UR_SEVERITY_NONE &&
            urCreateSnapshot(leaving, &view.aside[view.shown]) != UR_RESULT_SUCCESS)
            view.fingerprints[view.shown] = 0;
        if (have_exit_key)
            pthread_setspecific(exit_key, &view);
        ur_link.loader->adopt(ur_link.adapter, coming ? coming->platform : NULL, coming);
        urReleaseSnapshot(coming);
        view.aside[source] = NULL;
    }
    view.showing = true;
    view.shown = source;
}

void bridge_refresh(ur_platform_handle_t platform, void (*look)(unsigned source))
{
    unsigned looked = 0;

    for (const struct route *route = routes; route < routes_end(); route++) {
        ur_platform_handle_t known = route->platform;

        if (!known || (platform && platform != known) || looked >> route->source & 1)
            continue;
        looked |= 1U << route->source;
        if (platform)
            bridge_show(route->source);
        look(route->source);
    }
}

bool bridge_is_news(unsigned source, int32_t code, const char *text)
{
    uint64_t fingerprint = fingerprint_of(text, (uint32_t)code), before = view.fingerprints[source];

    view.fingerprints[source] = fingerprint;
    return fingerprint && fingerprint != before;
}

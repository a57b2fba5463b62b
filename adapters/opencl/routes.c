#include "routes.h"

#include "base/lock.h"
#include "elf/loaded.h"

struct route routes[ROUTE_COUNT];
LOCK_DEFINE(lock);

static bool is_for(const struct route *route, const struct image *loader)
{
    return route->loader_start == loader->start && route->loader_symbols == loader->symbols;
}

static bool is_free(const struct route *route)
{
    struct image loader;

    return !loaded_find_address(&loader, route->loader_symbols) || !is_for(route, &loader);
}

struct route *routes_claim(const void *inside_loader)
{
    struct route *route = NULL;
    struct image loader;

    if (!loaded_find_address(&loader, inside_loader))
        return NULL;
    lock_take(&lock);
    for (struct route *each = routes; each < routes + ROUTE_COUNT && !route; each++)
        if (is_for(each, &loader))
            route = each;
    for (struct route *each = routes; each < routes + ROUTE_COUNT && !route; each++)
        if (is_free(each)) {
            route = each;
            route->loader_start = loader.start;
            route->loader_symbols = loader.symbols;
        }
    lock_drop(&lock);
    return route;
}

#include "catalog.h"

#include "spelling.h"

struct search {
    struct catalog *catalog;
    struct nearest nearest; /* its `typed` is NULL to take every adapter */
    char nearest_name[64];
    FILE *problem;
    bool is_known, has_loaded;
};

static void add_sets(struct catalog *catalog, ur_adapter_handle_t adapter)
{
    const ur_adapter_description_t *description;

    if (urDescribeAdapter(adapter, &description) != UR_RESULT_SUCCESS)
        return;
    for (size_t i = 0; i < description->code_set_count && catalog->count < CATALOG_CAPACITY; i++)
        catalog->entries[catalog->count++] =
            (struct catalog_entry){adapter, description, &description->code_sets[i]};
}

static void visit(const char *name, ur_adapter_handle_t adapter, const char *problem, void *data)
{
    struct search *search = data;
    const char *typed = search->nearest.typed;

    if (typed && !spelling_is_name(typed, name)) {
        /* The name lasts only until this returns. */
        if (nearest_offer(&search->nearest, name))
            snprintf(search->nearest_name, sizeof search->nearest_name, "%s", name);
        return;
    }
    search->is_known = true;
    search->has_loaded |= adapter != NULL;
    if (adapter)
        add_sets(search->catalog, adapter);
    else if (typed)
        fputs(problem, search->problem);
}

bool catalog_open(struct catalog *catalog, const char *typed_name, FILE *problem)
{
    struct search search = {.catalog = catalog, .nearest.typed = typed_name, .problem = problem};
    ur_adapter_handle_t adapter;

    catalog->count = 0;
    /* A name that is spelt exactly loads no other adapter. */
    if (typed_name && urFindAdapter(typed_name, &adapter) == UR_RESULT_SUCCESS) {
        add_sets(catalog, adapter);
        return true;
    }
    if (urListAdapters(visit, &search) != UR_RESULT_SUCCESS)
        fputs(urGetLoaderError(), problem);
    else if (!search.is_known)
        fprintf(problem, "no adapter is named '%s'; the nearest is %s", typed_name,
                search.nearest_name);
    return search.has_loaded;
}

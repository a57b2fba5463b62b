/* The adapters' code sets, for looking up what was typed. */
#ifndef TESTING_CATALOG_H
#define TESTING_CATALOG_H

#include <urlast/urlast.h>

enum { CATALOG_CAPACITY = 128 };

struct catalog_entry {
    ur_adapter_handle_t adapter;
    const ur_adapter_description_t *description;
    const ur_code_set_t *set;
};

struct catalog {
    struct catalog_entry entries[CATALOG_CAPACITY];
    size_t count;
};

/* Lists the sets of the named adapter, or of every adapter for NULL. If the named one does not
 * load, prints why on `problem` and returns false. */
bool catalog_open(struct catalog *catalog, const char *typed_name, FILE *problem);

#endif

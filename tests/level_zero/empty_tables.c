/* Older loaders want every table of a driver. test_driver.c overrides the few that it fills. */

#define TABLE(getter) \
    __attribute__((weak, visibility("default"))) int getter(void); \
    int getter(void) \
    { \
        return 0; \
    }
#include "tables.def"

/* The backends that urlast ships adapters for. The tool must know of one even where its adapter is
 * missing or does not load, to say that it is not watched. */
#ifndef TOOL_BACKENDS_H
#define TOOL_BACKENDS_H

#include <stddef.h>

struct backend {
    const char *name;
    const char *libraries; /* those whose loading shows that it is in use, separated by commas */
};

enum { BACKEND_COUNT = 5 };
extern const struct backend backends[BACKEND_COUNT];

/* Returns NULL for any other name. */
const struct backend *backends_find(const char *typed);

#endif

/* The sizes of a grid, a block or a work-group. Each check returns whether its finding is now the
 * best. A limit of 0 stands for unknown; `source` says whose limit it is, such as a query's name.
 */
#ifndef ADAPTERS_EXPLAIN_LAUNCH_SHAPE_H
#define ADAPTERS_EXPLAIN_LAUNCH_SHAPE_H

#include "explain/findings.h"

struct launch_shape {
    const char *name;  /* such as "local size" or "block" */
    size_t dimensions; /* 1 to 3 */
    size_t sides[3];
    bool lettered; /* the backend calls its dimensions x, y and z, and not 0, 1 and 2 */
};

static inline struct launch_shape launch_shape_of(const char *name, struct shape shape)
{
    return (struct launch_shape){name, 3, {shape.x, shape.y, shape.z}, true};
}

bool check_shape_has_no_zero(struct why *why, int64_t code, const struct launch_shape *shape);
bool check_shape_sides(struct why *why, int64_t code, const struct launch_shape *shape,
                       const size_t limits[3], const char *source);
/* `unit` is what the product counts, such as "threads in a block". */
bool check_shape_product(struct why *why, int64_t code, const struct launch_shape *shape,
                         size_t limit, const char *unit, const char *source);

#endif

#include "explain/launch_shape.h"

#include "explain/bounds.h"
#include "explain/phrases.h"

static char dimension_name(const struct launch_shape *shape, size_t dimension)
{
    return (shape->lettered ? "xyz" : "012")[dimension];
}

/* Only suspected, since some drivers take an empty launch and do nothing. */
bool check_shape_has_no_zero(struct why *why, int64_t code, const struct launch_shape *shape)
{
    for (size_t i = 0; i < shape->dimensions; i++)
        if (shape->sides[i] == 0)
            return why_suspect(why, code, "%s is 0 (dimension %c)", shape->name,
                               dimension_name(shape, i));
    return false;
}

bool check_shape_sides(struct why *why, int64_t code, const struct launch_shape *shape,
                       const size_t limits[3], const char *source)
{
    for (size_t i = 0; i < shape->dimensions; i++)
        if (limits[i] && shape->sides[i] > limits[i])
            return why_broken(why, code, "%s %s exceeds the limit of %zu in dimension %c (%s)",
                              shape->name, as_size(why, shape->sides[i]), limits[i],
                              dimension_name(shape, i), source);
    return false;
}

bool check_shape_product(struct why *why, int64_t code, const struct launch_shape *shape,
                         size_t limit, const char *unit, const char *source)
{
    size_t product = 1;

    for (size_t i = 0; i < shape->dimensions; i++)
        product = multiply_sizes(product, shape->sides[i]);
    return limit && product > limit &&
           why_broken(
               why, code, "%s %s%s exceeds the limit of %zu %s (%s)", shape->name,
               shape->dimensions > 1
                   ? phrase(why, "%s = ", as_sizes(why, shape->sides, shape->dimensions, " x "))
                   : "",
               as_size(why, product), limit, unit, source);
}

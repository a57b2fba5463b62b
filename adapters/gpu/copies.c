#include "gpu/copies.h"

#include "explain/bounds.h"
#include "explain/phrases.h"
#include "gpu/pointers.h"
#include "gpu/status.h"

enum { DEVICE_TO_DEVICE_WITHOUT_KERNEL = 1024 /* HIP's */ };
enum { TYPE_HOST = 1, TYPE_DEVICE, TYPE_ARRAY, TYPE_UNIFIED };

/* One side of a copy. `x` is in bytes, and `rows` is the height of each slice. */
struct copy_end {
    const void *pointer;
    size_t pitch, rows, x, y, z;
};

struct copy_extent {
    size_t width, height, depth;
};

struct runtime_end {
    const void *array;
    size_t x, y, z;
    const void *pointer;
    size_t pitch, width, rows;
};

struct driver_memory {
    int type;
    const void *host, *device, *array;
};

struct driver_end_2d {
    size_t x, y;
    struct driver_memory memory;
    size_t pitch;
};

struct driver_end_3d {
    size_t x, y, z, level;
    struct driver_memory memory;
    const void *reserved;
    size_t pitch, rows;
};

static enum side side_of(int kind, bool is_source)
{
    if (kind < HOST_TO_HOST || kind >= ANY_DIRECTION)
        return SIDE_ANY;
    return kind == DEVICE_TO_DEVICE || kind == (is_source ? DEVICE_TO_HOST : HOST_TO_DEVICE)
               ? SIDE_DEVICE
               : SIDE_HOST;
}

static void check_kind(struct why *why, int kind)
{
    if ((kind < HOST_TO_HOST || kind > ANY_DIRECTION) && kind != DEVICE_TO_DEVICE_WITHOUT_KERNEL)
        why_broken(why, ONE_OF(why, GPU_INVALID_DIRECTION, GPU_INVALID_VALUE),
                   "kind %d is no direction, which is one of 0 to 4", kind);
}

void check_copy(struct why *why, const void *destination, const void *source, size_t size, int kind)
{
    check_kind(why, kind);
    /* The host's side first, since device memory there shows that the direction is reversed. */
    if (kind == HOST_TO_DEVICE)
        check_pointer(why, "source", source, size, SIDE_HOST);
    check_pointer(why, "destination", destination, size, side_of(kind, false));
    if (kind != HOST_TO_DEVICE)
        check_pointer(why, "source", source, size, side_of(kind, true));
}

static void check_end(struct why *why, const char *name, const struct copy_end *end,
                      struct copy_extent extent, enum side side)
{
    size_t row_end = add_sizes(end->x, extent.width), rows = add_sizes(end->y, extent.height);

    if (!extent.width || !extent.height || !extent.depth)
        return;
    if (end->pitch < row_end &&
        (extent.height > 1 ? why_broken : why_suspect)(
            why, ONE_OF(why, GPU_INVALID_PITCH, GPU_INVALID_VALUE),
            "the %s's pitch of %zu bytes is less than the width of %s bytes%s", name, end->pitch,
            as_size(why, extent.width), end->x ? phrase(why, " from offset %zu", end->x) : ""))
        return;
    if (extent.depth > 1 && end->rows < rows)
        why_broken(why, GPU_INVALID_VALUE, "the copy needs %zu rows, but the %s's slices have %zu",
                   rows, name, end->rows);
    rows = add_sizes(rows, multiply_sizes(add_sizes(end->z, extent.depth - 1), end->rows));

    enum rank before = why->rank;

    check_pointer(why, name, end->pointer, add_sizes(multiply_sizes(rows - 1, end->pitch), row_end),
                  side);
    if (why->rank > before)
        text_append_format(&why->finding, "; the call spans %zu row%s at a pitch of %zu bytes",
                           rows, plural(rows), end->pitch);
}

void check_copy_2d(struct why *why, const void *destination, size_t destination_pitch,
                   const void *source, size_t source_pitch, size_t width, size_t height, int kind)
{
    const struct copy_extent extent = {width, height, 1};

    check_kind(why, kind);
    check_end(why, "destination",
              &(struct copy_end){.pointer = destination, .pitch = destination_pitch}, extent,
              side_of(kind, false));
    check_end(why, "source", &(struct copy_end){.pointer = source, .pitch = source_pitch}, extent,
              side_of(kind, true));
}

static bool read_parameters(struct why *why, void *copy, const void *parameters, size_t size)
{
    if (!parameters)
        why_broken(why, GPU_INVALID_VALUE, "the description of the copy is NULL");
    return peek(copy, parameters, size);
}

static void check_runtime_end(struct why *why, const char *name, const struct runtime_end *end,
                              struct copy_extent extent, enum side side)
{
    if (!end->array == !end->pointer)
        why_broken(why, GPU_INVALID_VALUE, "the %s has %s", name,
                   end->array ? "both an array and a pointer" : "neither an array nor a pointer");
    else if (end->pointer)
        check_end(why, name,
                  &(struct copy_end){end->pointer, end->pitch, end->rows, end->x, end->y, end->z},
                  extent, side);
}

void check_copy_3d(struct why *why, const void *parameters)
{
    struct {
        struct runtime_end source, destination;
        struct copy_extent extent;
        int kind;
    } copy;

    if (!read_parameters(why, &copy, parameters, sizeof copy))
        return;
    /* With an array, the width is in its elements, whose size is not known here. */
    if (copy.source.array || copy.destination.array)
        copy.extent.width = 0;
    check_kind(why, copy.kind);
    check_runtime_end(why, "destination", &copy.destination, copy.extent,
                      side_of(copy.kind, false));
    check_runtime_end(why, "source", &copy.source, copy.extent, side_of(copy.kind, true));
}

static void check_driver_end(struct why *why, const char *name, const struct driver_memory *memory,
                             struct copy_end *end, struct copy_extent extent)
{
    static const enum side sides[] = {
        [TYPE_HOST] = SIDE_HOST, [TYPE_DEVICE] = SIDE_DEVICE, [TYPE_UNIFIED] = SIDE_ANY};

    end->pointer = memory->type == TYPE_HOST ? memory->host : memory->device;
    if (memory->type < TYPE_HOST || memory->type > TYPE_UNIFIED)
        why_broken(why, GPU_INVALID_VALUE, "the %s's memory type is %d, and must be 1 to 4", name,
                   memory->type);
    else if (memory->type != TYPE_ARRAY)
        check_end(why, name, end, extent, sides[memory->type]);
}

static const char *const driver_end_names[] = {"source", "destination"};

void check_driver_copy_2d(struct why *why, const void *parameters)
{
    struct {
        struct driver_end_2d ends[2];
        size_t width, height;
    } copy;

    if (!read_parameters(why, &copy, parameters, sizeof copy))
        return;
    for (const struct driver_end_2d *end = copy.ends; end < copy.ends + 2; end++)
        check_driver_end(why, driver_end_names[end - copy.ends], &end->memory,
                         &(struct copy_end){.pitch = end->pitch, .x = end->x, .y = end->y},
                         (struct copy_extent){copy.width, copy.height, 1});
}

void check_driver_copy_3d(struct why *why, const void *parameters)
{
    struct {
        struct driver_end_3d ends[2];
        struct copy_extent extent;
    } copy;

    if (!read_parameters(why, &copy, parameters, sizeof copy))
        return;
    for (const struct driver_end_3d *end = copy.ends; end < copy.ends + 2; end++)
        check_driver_end(why, driver_end_names[end - copy.ends], &end->memory,
                         &(struct copy_end){NULL, end->pitch, end->rows, end->x, end->y, end->z},
                         copy.extent);
}

static void check_alignment(struct why *why, const char *name, uint64_t value, size_t unit)
{
    if (value % unit)
        why_suspect(why, GPU_INVALID_VALUE,
                    "%s is not aligned to the %zu bytes of an element: it is off by %" PRIu64, name,
                    unit, value % unit);
}

void check_fill(struct why *why, const void *destination, size_t count, size_t unit)
{
    enum rank before = why->rank;

    check_pointer(why, "destination", destination, multiply_sizes(count, unit), SIDE_DEVICE);
    if (unit > 1 && why->rank > before)
        text_append_format(&why->finding, "; the count is of %zu elements of %zu bytes", count,
                           unit);
    check_alignment(why, "destination", (uintptr_t)destination, unit);
}

void check_fill_2d(struct why *why, const void *destination, size_t pitch, size_t width,
                   size_t height, size_t unit)
{
    check_end(why, "destination", &(struct copy_end){.pointer = destination, .pitch = pitch},
              (struct copy_extent){multiply_sizes(width, unit), height, 1}, SIDE_DEVICE);
    check_alignment(why, "destination", (uintptr_t)destination, unit);
    check_alignment(why, "pitch", pitch, unit);
}

/* The commands that work on a region of an image. */
#include "memory.h"

#include <string.h>

/* An image as origin and region see it: the index into an array is one more coordinate. */
struct extent {
    cl_mem_object_type type;
    size_t dimensions, sides[3];
    const char *side_names[3];
};

struct box {
    cl_mem image;
    struct extent extent;
    size_t origin[3], region[3], pixel;
};

static void add_side(struct extent *extent, cl_mem image, const char *name, cl_image_info query)
{
    extent->side_names[extent->dimensions] = name;
    extent->sides[extent->dimensions++] = ASK(size_t, clGetImageInfo, image, query);
}

static struct extent measure(cl_mem image)
{
    cl_mem_object_type type = ASK(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE);
    struct extent extent = {.type = type};

    add_side(&extent, image, "width", CL_IMAGE_WIDTH);
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
        type == CL_MEM_OBJECT_IMAGE3D)
        add_side(&extent, image, "height", CL_IMAGE_HEIGHT);
    if (type == CL_MEM_OBJECT_IMAGE3D)
        add_side(&extent, image, "depth", CL_IMAGE_DEPTH);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add_side(&extent, image, "array size", CL_IMAGE_ARRAY_SIZE);
    return extent;
}

static void check_coordinate(struct why *why, const struct box *box, const char *image_name,
                             const char *origin_name, size_t i)
{
    const struct extent *extent = &box->extent;
    size_t origin = box->origin[i], length = box->region[i], end = add_sizes(origin, length);

    if (length == 0)
        why_broken(why, CL_INVALID_VALUE,
                   "region[%zu] is 0 in region {%s}; an unused dimension must be 1", i,
                   as_sizes(why, box->region, 3, ", "));
    else if (i < extent->dimensions && end > extent->sides[i])
        why_broken(
            why, CL_INVALID_VALUE, "%s[%zu] %s + region[%zu] %s%s exceeds the %s %zu of %s (%s)",
            origin_name, i, as_size(why, origin), i, as_size(why, length),
            end > INT64_MAX ? "" : phrase(why, " = %zu", end), extent->side_names[i],
            extent->sides[i], image_name, as_sizes(why, extent->sides, extent->dimensions, " x "));
    else if (i >= extent->dimensions && length != 1)
        why_broken(why, CL_INVALID_VALUE, "region[%zu] is %s, but must be 1, as %s is a %s", i,
                   as_size(why, length), image_name, as_constant(why, extent->type));
    else if (i >= extent->dimensions && origin != 0 &&
             !ASK(cl_uint, clGetImageInfo, box->image, CL_IMAGE_NUM_MIP_LEVELS))
        why_suspect(why, CL_INVALID_VALUE, "%s[%zu] is %s, but must be 0, as %s is a %s",
                    origin_name, i, as_size(why, origin), image_name,
                    as_constant(why, extent->type));
}

/* Returns whether `box` could be filled in. */
static bool check_box(struct why *why, struct image_place place, size_triple region,
                      struct box *box)
{
    box->image = if_live(place.image, KIND_IMAGE);
    if (!box->image || !check_feature(why, "images", CL_DEVICE_IMAGE_SUPPORT) ||
        !peek_triple(box->origin, place.origin) || !peek_triple(box->region, region))
        return false;
    box->extent = measure(box->image);
    box->pixel = ASK(size_t, clGetImageInfo, box->image, CL_IMAGE_ELEMENT_SIZE);
    if (!box->extent.sides[0])
        return false;
    for (size_t i = 0; i < 3; i++)
        check_coordinate(why, box, place.name, place.origin_name, i);
    return true;
}

void explain_image_region(struct why *why, struct image_place place, size_triple region)
{
    struct box box;

    check_box(why, place, region, &box);
}

static bool has_slices(const struct extent *extent)
{
    return extent->dimensions == 3 || extent->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

void explain_host_image(struct why *why, struct image_place place, size_triple region,
                        size_t row_pitch, size_t slice_pitch)
{
    struct box box;

    if (!check_box(why, place, region, &box))
        return;

    cl_mem_object_type type = box.extent.type;
    size_t row = multiply_sizes(box.region[0], box.pixel);
    size_t rows = box.extent.dimensions == 3 ? box.region[1] : 1;
    size_t slice = multiply_sizes(row_pitch ? row_pitch : row, rows);

    if (row_pitch && row_pitch < row)
        why_broken(why, CL_INVALID_VALUE,
                   "row_pitch %zu is less than the %zu bytes of a row (region[0] %zu x pixel size "
                   "%zu)",
                   row_pitch, row, box.region[0], box.pixel);
    if (slice_pitch && !has_slices(&box.extent))
        why_suspect(why, CL_INVALID_VALUE, "slice_pitch is %zu, but must be 0, as image is a %s",
                    slice_pitch, as_constant(why, type));
    else if (slice_pitch && slice_pitch < slice)
        why_broken(why, CL_INVALID_VALUE, "slice_pitch %zu is less than the %zu bytes of %zu row%s",
                   slice_pitch, slice, rows, plural(rows));
}

void explain_map_image(struct why *why, struct image_place place, size_triple region,
                       const size_t *slice_pitch)
{
    struct box box;

    if (check_box(why, place, region, &box) && has_slices(&box.extent) && !slice_pitch)
        why_broken(why, CL_INVALID_VALUE, "image_slice_pitch is NULL, but is needed for a %s",
                   as_constant(why, box.extent.type));
}

void explain_copy_image(struct why *why, struct image_place from_place, struct image_place to_place,
                        size_triple region)
{
    struct box source, target;
    bool known = check_box(why, from_place, region, &source);

    if (!check_box(why, to_place, region, &target) || !known)
        return;

    cl_image_format from = image_format_of(source.image), to = image_format_of(target.image);
    bool overlap = source.image == target.image;

    if (memcmp(&from, &to, sizeof from) != 0)
        why_broken(why, CL_IMAGE_FORMAT_MISMATCH,
                   "src_image has format %s, but dst_image has the different format %s",
                   as_format(why, from), as_format(why, to));
    for (size_t i = 0; i < 3; i++)
        overlap &= ranges_overlap(source.origin[i], target.origin[i], source.region[i]);
    if (overlap)
        why_broken(why, CL_MEM_COPY_OVERLAP,
                   "src_image and dst_image are the same image, and region {%s} at src_origin {%s} "
                   "overlaps that at dst_origin {%s}",
                   as_sizes(why, source.region, 3, ", "), as_sizes(why, source.origin, 3, ", "),
                   as_sizes(why, target.origin, 3, ", "));
}

void explain_image_and_buffer(struct why *why, struct image_place image, struct buffer_place buffer,
                              size_triple region)
{
    struct box box;

    if (!check_box(why, image, region, &box))
        return;

    size_t bytes = box.pixel;

    for (size_t i = 0; i < 3; i++)
        bytes = multiply_sizes(bytes, box.region[i]);
    if (check_range(why, buffer, bytes))
        text_append_format(&why->finding, "; the size is region %s x pixel size %zu",
                           as_sizes(why, box.region, 3, " x "), box.pixel);
    if (buffer.buffer && memory_parent(box.image) == buffer.buffer)
        why_broken(why, CL_INVALID_MEM_OBJECT, "%s was created from %s itself", image.name,
                   buffer.name);
}

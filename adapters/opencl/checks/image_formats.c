/* Which pairs of channel order and type there are, and which a context has. */
#include "memory.h"

enum { ORDERS_TOLD = 12 };

static size_t channel_count(cl_channel_order order)
{
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_DEPTH:
    case CL_INTENSITY:
    case CL_LUMINANCE:
        return 1;
    case CL_RG:
    case CL_RA:
    case CL_Rx:
        return 2;
    case CL_RGB:
    case CL_RGx:
    case CL_sRGB:
        return 3;
    default:
        return order >= CL_R && order <= CL_ABGR && order != CL_DEPTH_STENCIL ? 4 : 0;
    }
}

/* The bytes of one channel or, for a packed type, of the whole pixel. */
static size_t type_size(cl_channel_type type, bool *packed)
{
    static const unsigned char sizes[] = {1, 2, 1, 2, 2, 2, 4, 1, 2, 4, 1, 2, 4, 2, 4, 4, 4};

    *packed = (type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010) ||
              type == CL_UNORM_INT_101010_2;
    return type - CL_SNORM_INT8 < COUNT(sizes) ? sizes[type - CL_SNORM_INT8] : 0;
}

size_t pixel_size(cl_image_format format)
{
    bool packed;
    size_t size = type_size(format.image_channel_data_type, &packed);

    return packed ? size : size * channel_count(format.image_channel_order);
}

const char *as_format(struct why *why, cl_image_format format)
{
    return phrase(why, "{%s, %s}", as_constant(why, format.image_channel_order),
                  as_constant(why, format.image_channel_data_type));
}

static void tell_alternatives(struct why *why, cl_image_format format,
                              const cl_image_format *formats, size_t count)
{
    size_t told = 0;

    for (size_t i = 0; i < count && told < ORDERS_TOLD; i++) {
        if (formats[i].image_channel_data_type != format.image_channel_data_type)
            continue;
        if (!told++)
            text_append_format(&why->finding, "; with %s it supports ",
                               as_constant(why, format.image_channel_data_type));
        text_append_format(&why->finding, "%s%s", told > 1 ? ", " : "",
                           as_constant(why, formats[i].image_channel_order));
    }
}

static void report_unsupported(struct why *why, cl_image_format format, cl_mem_object_type type,
                               cl_mem_flags access, const cl_image_format *formats, size_t count)
{
    bool packed;
    cl_channel_order order = format.image_channel_order;
    cl_channel_type data = format.image_channel_data_type;
    bool known_type = type_size(data, &packed);
    const int64_t invalid = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;

    if (!channel_count(order) && order != CL_DEPTH_STENCIL && !may_be_extension(order))
        why_broken(why, invalid, "image_channel_order %s is not a channel order%s",
                   as_constant(why, order),
                   channel_count(data) ? "; it and image_channel_data_type look swapped" : "");
    else if (!known_type && !may_be_extension(data))
        why_broken(why, invalid, "image_channel_data_type %s is not a channel type",
                   as_constant(why, data));
    else if (why_broken(why, why->code == invalid ? invalid : CL_IMAGE_FORMAT_NOT_SUPPORTED,
                        "format %s is not supported by %s for %s with %s", as_format(why, format),
                        as_devices(why), as_constant(why, type),
                        as_flags(why, FLAGS_MEMORY, access))) {
        if ((order == CL_RGB || order == CL_RGBx) && !packed)
            text_append_format(&why->finding,
                               "; %s is valid only with a packed type such as CL_UNORM_SHORT_565",
                               as_constant(why, order));
        tell_alternatives(why, format, formats, count);
    }
}

static bool has_format(const cl_image_format *formats, cl_uint count, cl_image_format format)
{
    for (cl_uint i = 0; i < count; i++)
        if (formats[i].image_channel_order == format.image_channel_order &&
            formats[i].image_channel_data_type == format.image_channel_data_type)
            return true;
    return false;
}

/* Returns a malloc'd list, or NULL. */
static cl_image_format *supported_formats(const struct why *why, cl_mem_object_type type,
                                          cl_mem_flags access, cl_uint *count)
{
    cl_context context = why->around->context;

    if (driver->clGetSupportedImageFormats(context, access, type, 0, NULL, count) != CL_SUCCESS)
        return NULL;

    cl_image_format *formats = calloc((size_t)*count + 1, sizeof *formats);

    if (!formats || !*count ||
        driver->clGetSupportedImageFormats(context, access, type, *count, formats, NULL) ==
            CL_SUCCESS)
        return formats;
    free(formats);
    return NULL;
}

static void tell_other_access(struct why *why, cl_image_format format, cl_mem_object_type type)
{
    for (cl_mem_flags access = CL_MEM_WRITE_ONLY; access <= CL_MEM_READ_ONLY; access <<= 1) {
        cl_uint count = 0;
        cl_image_format *formats = supported_formats(why, type, access, &count);

        if (formats && has_format(formats, count, format))
            text_append_format(&why->finding, "; it has that format with %s",
                               as_flags(why, FLAGS_MEMORY, access));
        free(formats);
    }
}

void check_format(struct why *why, cl_image_format format, cl_mem_object_type type,
                  cl_mem_flags flags)
{
    cl_mem_flags access = flags & MEMORY_ACCESS ? flags & MEMORY_ACCESS : CL_MEM_READ_WRITE;
    enum rank earlier = why->rank;
    cl_uint count = 0;

    /* The flags of extensions have formats of their own. */
    if (!why->around->context || flags & ~known_flags(FLAGS_MEMORY))
        return;

    cl_image_format *formats = supported_formats(why, type, access, &count);

    if (formats && !has_format(formats, count, format))
        report_unsupported(why, format, type, access, formats, count);
    if (why->rank > earlier)
        tell_other_access(why, format, type);
    free(formats);
}

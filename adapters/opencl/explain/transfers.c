/* Reading, writing, copying, filling and mapping. */
#include "memory.h"

enum { LARGEST_PATTERN = 128, MAPPINGS_TOLD = 4 };

void check_range(struct why *why, const char *buffer_name, const char *offset_name, size_t offset,
                 size_t size)
{
    cl_mem buffer = why_handle(why, buffer_name);
    size_t capacity = buffer ? memory_size(buffer) : 0, end = add_sizes(offset, size);

    if (!capacity || end <= capacity)
        return;
    why_broken(why, CL_INVALID_VALUE,
               "%s %s + size %s%s is past the end of %s, which has %zu bytes", offset_name,
               as_size(why, offset), as_size(why, size),
               end > INT64_MAX ? "" : phrase(why, " = %zu", end), buffer_name, capacity);
}

static void check_span(struct why *why, const char *buffer_name, const char *offset_name)
{
    size_t size = why_size(why, "size");

    check_range(why, buffer_name, offset_name, why_size(why, offset_name), size);
    if (size == 0)
        why_suspect(why, CL_INVALID_VALUE, "size is 0, and the driver needs at least 1 byte");
}

static void check_host_access(struct why *why, const char *name, bool reads, bool writes)
{
    cl_mem memory = why_handle(why, name);
    cl_mem_flags flags = memory ? memory_flags(memory) : 0;
    cl_mem_flags barring = flags & (CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) |
                                    (writes ? CL_MEM_HOST_READ_ONLY : 0));
    bool reading_barred = reads && !(barring & CL_MEM_HOST_READ_ONLY);

    if (barring && (reads || writes))
        why_broken(why, CL_INVALID_OPERATION, "%s was created with %s, so the host may not %s it%s",
                   name, as_flags(why, FLAGS_MEMORY, barring), reading_barred ? "read" : "write",
                   why_has(why, "map_flags")
                       ? phrase(why, " (map_flags is %s)",
                                as_flags(why, FLAGS_MAP, why_number(why, "map_flags")))
                       : "");
}

static void check_host_transfer(struct why *why, bool reads, bool writes)
{
    check_host_access(why, why_has(why, "image") ? "image" : "buffer", reads, writes);
    if (why_has(why, "image"))
        check_host_image(why);
    else if (why_has(why, "region"))
        check_host_rectangle(why);
    else
        check_span(why, "buffer", "offset");
}

void explain_read(struct why *why)
{
    check_host_transfer(why, true, false);
}

void explain_write(struct why *why)
{
    check_host_transfer(why, false, true);
}

static cl_mem root_of(cl_mem buffer, size_t *origin)
{
    cl_mem parent = memory_parent(buffer);

    *origin = parent ? ASK(size_t, clGetMemObjectInfo, buffer, CL_MEM_OFFSET) : 0;
    return parent ? parent : buffer;
}

bool copy_shares_memory(const struct why *why, size_t *source_origin, size_t *target_origin)
{
    cl_mem source = why_handle(why, "src_buffer"), target = why_handle(why, "dst_buffer");

    return source && target && root_of(source, source_origin) == root_of(target, target_origin);
}

const char *as_shared_memory(const struct why *why)
{
    return why_pointer(why, "src_buffer") == why_pointer(why, "dst_buffer")
               ? "src_buffer and dst_buffer are the same buffer"
               : "src_buffer and dst_buffer are parts of the same parent buffer";
}

void explain_copy(struct why *why)
{
    size_t from = why_size(why, "src_offset"), to = why_size(why, "dst_offset");
    size_t size = why_size(why, "size"), source_origin, target_origin;

    check_span(why, "src_buffer", "src_offset");
    check_span(why, "dst_buffer", "dst_offset");
    if (!copy_shares_memory(why, &source_origin, &target_origin) ||
        !ranges_overlap(source_origin + from, target_origin + to, size))
        return;
    if (why_broken(why, CL_MEM_COPY_OVERLAP,
                   "%s, and the %zu bytes at src_offset %zu overlap those at dst_offset %zu",
                   as_shared_memory(why), size, from, to) &&
        source_origin != target_origin)
        text_append_format(&why->text, " (bytes %zu and %zu of the parent)", source_origin + from,
                           target_origin + to);
}

void check_pattern(struct why *why, const char *start_name, uintptr_t start)
{
    size_t pattern = why_size(why, "pattern_size"), size = why_size(why, "size");

    if (__builtin_popcountll(pattern) != 1 || pattern > LARGEST_PATTERN)
        why_broken(why, CL_INVALID_VALUE,
                   "pattern_size is %s, but must be a power of two from 1 to %d",
                   as_size(why, pattern), LARGEST_PATTERN);
    else if (start % pattern)
        why_broken(why, CL_INVALID_VALUE, "%s is not a multiple of pattern_size %zu", start_name,
                   pattern);
    else if (size % pattern)
        why_broken(why, CL_INVALID_VALUE, "size %s is not a multiple of pattern_size %zu",
                   as_size(why, size), pattern);
}

void explain_fill(struct why *why)
{
    size_t offset = why_size(why, "offset");

    check_span(why, "buffer", "offset");
    check_pattern(why, phrase(why, "offset %s", as_size(why, offset)), offset);
}

/* Needs the lock. Returns `from` or the first of its later siblings that is a mapping. */
static struct object *next_mapping(struct object *from)
{
    while (from && !mapping_of(from))
        from = from->next;
    return from;
}

static void check_mapping_conflict(struct why *why, cl_map_flags writing)
{
    size_t offset = why_size(why, "offset"), end = add_sizes(offset, why_size(why, "size"));

    if (why->code != CL_INVALID_OPERATION)
        return;
    objects_lock();

    const struct object *buffer = tracked_find(why_pointer(why, "buffer"), KIND_BUFFER);

    for (struct object *each = buffer ? next_mapping(buffer->children) : NULL; each;
         each = next_mapping(each->next)) {
        const struct mapping *mapping = mapping_of(each);

        if ((mapping->flags | why_number(why, "map_flags")) & writing && mapping->size &&
            offset < mapping->offset + mapping->size && mapping->offset < end)
            why_suspect(why, CL_INVALID_OPERATION,
                        "bytes %zu to %zu overlap the %zu bytes still mapped at offset %zu, and "
                        "one of the mappings is for writing",
                        offset, end, mapping->size, mapping->offset);
    }
    objects_unlock();
}

void explain_map(struct why *why)
{
    const cl_map_flags writing = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;
    cl_map_flags flags = why_number(why, "map_flags");

    check_host_transfer(why, flags & CL_MAP_READ, flags & writing);
    check_mapping_conflict(why, writing);
}

/* Needs the lock. */
static void tell_mappings(struct text *text, struct object *memory, const void *pointer)
{
    struct object *first = next_mapping(memory->children);
    size_t told = 0;

    for (struct object *each = first; each; each = next_mapping(each->next)) {
        uint64_t distance = (uintptr_t)pointer - object_value(each);

        if (distance < mapping_of(each)->size) {
            text_append_format(text, "; it is %zu bytes into the mapping that starts at %p",
                               (size_t)distance, reveal_pointer(each->key.value));
            return;
        }
    }
    if (pointer && reveal_pointer(facts_of(memory)->unmapped) == pointer)
        text_append_format(text, "; it was already unmapped");
    else if (!first)
        text_append_format(text, ", which is not mapped at all");
    for (struct object *each = first; each && told < MAPPINGS_TOLD; each = next_mapping(each->next))
        text_append_format(text, "%s%p", told++ ? ", " : "; it is mapped at ",
                           reveal_pointer(each->key.value));
}

void explain_unmap(struct why *why)
{
    const void *pointer = why_pointer(why, "mapped_ptr");

    if (why->code == CL_INVALID_OPERATION)
        check_host_access(why, "memobj", true, true);
    objects_lock();

    struct object *memory = tracked_find(why_pointer(why, "memobj"), KIND_MEMORY);
    const struct object *mapping = tracked_find(pointer, KIND_MAPPING);
    const struct object *owner = mapping ? mapping->parent.target : NULL;

    if (memory && !memory->uncounted && !facts_of(memory)->lost_mappings && owner != memory &&
        why_broken(why, CL_INVALID_VALUE, "mapped_ptr %p is not a current mapping of this %s",
                   pointer, name_of_kind(facts_of(memory)->kind))) {
        tell_mappings(&why->text, memory, pointer);
        if (owner)
            text_append_format(&why->text,
                               "; the pointer was mapped from a different memory object, %p",
                               reveal_pointer(owner->key.value));
    }
    objects_unlock();
}

/* Reading, writing, copying, filling and mapping. */
#include "memory.h"

enum { LARGEST_PATTERN = 128, MAPPINGS_TOLD = 4 };

static const cl_map_flags writing = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

bool check_range(struct why *why, struct buffer_place place, size_t size)
{
    return is_live(place.buffer, KIND_BUFFER) &&
           check_offset_range(why, CL_INVALID_VALUE, place.name, memory_size(place.buffer),
                              place.offset_name, place.offset, size);
}

void explain_range(struct why *why, struct buffer_place place, size_t size)
{
    check_range(why, place, size);
    if (size == 0)
        why_suspect(why, CL_INVALID_VALUE, "size is 0, and the driver needs at least 1 byte");
}

/* `access` is a set of enum host_access. Returns whether the finding is now the best. */
bool check_host_access(struct why *why, const char *name, cl_mem memory, enum kind kind,
                       unsigned access)
{
    bool reads = access & HOST_READS, writes = access & HOST_WRITES;
    cl_mem_flags flags = access && is_live(memory, kind) ? memory_flags(memory) : 0;
    cl_mem_flags barring = flags & (CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) |
                                    (writes ? CL_MEM_HOST_READ_ONLY : 0));
    bool reading_barred = reads && !(barring & CL_MEM_HOST_READ_ONLY);

    return barring &&
           why_broken(why, CL_INVALID_OPERATION,
                      "%s was created with %s, so the host may not %s it", name,
                      as_flags(why, FLAGS_MEMORY, barring), reading_barred ? "read" : "write");
}

void check_map_access(struct why *why, const char *name, cl_mem memory, enum kind kind,
                      cl_map_flags flags)
{
    unsigned access =
        (flags & CL_MAP_READ ? HOST_READS : 0U) | (flags & writing ? HOST_WRITES : 0U);

    if (check_host_access(why, name, memory, kind, access))
        text_append_format(&why->finding, " (map_flags is %s)", as_flags(why, FLAGS_MAP, flags));
}

static cl_mem root_of(cl_mem buffer, size_t *origin)
{
    cl_mem parent = memory_parent(buffer);

    *origin = parent ? ASK(size_t, clGetMemObjectInfo, buffer, CL_MEM_OFFSET) : 0;
    return parent ? parent : buffer;
}

bool copy_shares_memory(cl_mem source, cl_mem target, size_t *source_origin, size_t *target_origin)
{
    return is_live(source, KIND_BUFFER) && is_live(target, KIND_BUFFER) &&
           root_of(source, source_origin) == root_of(target, target_origin);
}

const char *as_shared_memory(cl_mem source, cl_mem target)
{
    return source == target ? "src_buffer and dst_buffer are the same buffer"
                            : "src_buffer and dst_buffer are parts of the same parent buffer";
}

void explain_copy(struct why *why, struct buffer_place source, struct buffer_place target,
                  size_t size)
{
    size_t from = source.offset, to = target.offset, source_origin, target_origin;

    explain_range(why, source, size);
    explain_range(why, target, size);
    if (!copy_shares_memory(source.buffer, target.buffer, &source_origin, &target_origin) ||
        !ranges_overlap(source_origin + from, target_origin + to, size))
        return;
    if (why_broken(why, CL_MEM_COPY_OVERLAP,
                   "%s, and the %zu bytes at src_offset %zu overlap those at dst_offset %zu",
                   as_shared_memory(source.buffer, target.buffer), size, from, to) &&
        source_origin != target_origin)
        text_append_format(&why->finding, " (bytes %zu and %zu of the parent)",
                           source_origin + from, target_origin + to);
}

void check_pattern(struct why *why, size_t pattern, const char *start_name, uintptr_t start,
                   size_t size)
{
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

void explain_fill(struct why *why, struct buffer_place place, size_t pattern_size, size_t size)
{
    explain_range(why, place, size);
    check_pattern(why, pattern_size, phrase(why, "offset %s", as_size(why, place.offset)),
                  place.offset, size);
}

/* Needs the lock. Returns `from` or the first of its later siblings that is a mapping. */
static struct object *next_mapping(struct object *from)
{
    while (from && !mapping_of(from))
        from = from->next;
    return from;
}

static void check_mapping_conflict(struct why *why, cl_mem handle, cl_map_flags map_flags,
                                   size_t offset, size_t end)
{
    if (why->code != CL_INVALID_OPERATION)
        return;
    objects_lock();

    const struct object *buffer = tracked_find(handle, KIND_BUFFER);

    for (struct object *each = buffer ? next_mapping(buffer->children) : NULL; each;
         each = next_mapping(each->next)) {
        const struct mapping *mapping = mapping_of(each);

        if ((mapping->flags | map_flags) & writing && mapping->size &&
            offset < mapping->offset + mapping->size && mapping->offset < end)
            why_suspect(why, CL_INVALID_OPERATION,
                        "bytes %zu to %zu overlap the %zu bytes still mapped at offset %zu, and "
                        "one of the mappings is for writing",
                        offset, end, mapping->size, mapping->offset);
    }
    objects_unlock();
}

void explain_map_buffer(struct why *why, cl_mem buffer, cl_map_flags flags, size_t offset,
                        size_t size)
{
    check_map_access(why, "buffer", buffer, KIND_BUFFER, flags);
    explain_range(why, (struct buffer_place){"buffer", buffer, "offset", offset}, size);
    check_mapping_conflict(why, buffer, flags, offset, add_sizes(offset, size));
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

void explain_unmap(struct why *why, cl_mem memobj, const void *pointer)
{
    if (why->code == CL_INVALID_OPERATION)
        check_host_access(why, "memobj", memobj, KIND_MEMORY, HOST_READS | HOST_WRITES);
    objects_lock();

    struct object *memory = tracked_find(memobj, KIND_MEMORY);
    const struct object *mapping = tracked_find(pointer, KIND_MAPPING);
    const struct object *owner = mapping ? mapping->parent.target : NULL;

    if (memory && !memory->uncounted && !facts_of(memory)->lost_mappings && owner != memory &&
        why_broken(why, CL_INVALID_VALUE, "mapped_ptr %p is not a current mapping of this %s",
                   pointer, name_of_kind(facts_of(memory)->kind))) {
        tell_mappings(&why->finding, memory, pointer);
        if (owner)
            text_append_format(&why->finding,
                               "; the pointer was mapped from a different memory object, %p",
                               reveal_pointer(owner->key.value));
    }
    objects_unlock();
}

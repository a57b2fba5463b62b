/* Making buffers, sub-buffers and pipes. */
#include "memory.h"

#include <string.h>

void check_creation(struct why *why)
{
    static const struct property_rule none[] = {{0}};
    cl_mem_flags flags = why_number(why, "flags");
    cl_mem_flags from_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    cl_mem_flags misplaced =
        flags & (CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS | CL_MEM_KERNEL_READ_AND_WRITE);
    bool has_pointer = why_pointer(why, "host_ptr");

    check_properties(why, "properties", sizeof(cl_mem_properties), CL_INVALID_PROPERTY, none);
    if (misplaced)
        why_suspect(why, CL_INVALID_VALUE, "flags has %s, which is not valid for this call",
                    as_flags(why, FLAGS_MEMORY, misplaced));
    if (from_host && !has_pointer)
        why_broken(why, CL_INVALID_HOST_PTR, "flags has %s, but host_ptr is NULL",
                   as_flags(why, FLAGS_MEMORY, from_host));
    /* Extensions have flags that give host_ptr other meanings. */
    if (!from_host && has_pointer && !(flags & ~known_flags(FLAGS_MEMORY)))
        why_broken(why, CL_INVALID_HOST_PTR,
                   "host_ptr is not NULL, but flags (%s) has neither CL_MEM_COPY_HOST_PTR nor "
                   "CL_MEM_USE_HOST_PTR",
                   as_flags(why, FLAGS_MEMORY, flags));
}

void explain_buffer(struct why *why)
{
    size_t size = why_size(why, "size");

    check_creation(why);
    if (size == 0)
        why_broken(why, CL_INVALID_BUFFER_SIZE, "size is 0, and a buffer needs at least 1 byte");
    check_memory_limit(why, CL_INVALID_BUFFER_SIZE, "size", size, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (!(why_number(why, "flags") & CL_MEM_USE_HOST_PTR))
        return;

    struct block block = block_holding(why_pointer(why, "host_ptr"));

    if (block.size && size > block.size - block.offset)
        why_broken(why, CL_INVALID_BUFFER_SIZE,
                   "size %zu exceeds the %zu bytes of the SVM allocation at host_ptr%s", size,
                   block.size - block.offset,
                   block.offset ? phrase(why, ", which is %zu bytes into it", block.offset) : "");
}

void check_inherited_flags(struct why *why, const char *parent_name, cl_mem parent)
{
    static const struct {
        cl_mem_flags parent, forbidden;
    } rules[] = {
        {CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY},
        {CL_MEM_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY},
        {CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY},
        {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY},
        {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY},
    };
    cl_mem_flags flags = why_number(why, "flags"), inherited = memory_flags(parent);
    cl_mem_flags placement =
        flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR);

    for (size_t i = 0; i < COUNT(rules); i++)
        if (inherited & rules[i].parent && flags & rules[i].forbidden)
            why_broken(why, CL_INVALID_VALUE, "flags has %s, but the parent %s was created with %s",
                       as_flags(why, FLAGS_MEMORY, flags & rules[i].forbidden), parent_name,
                       as_flags(why, FLAGS_MEMORY, rules[i].parent));
    if (placement)
        why_broken(why, CL_INVALID_VALUE,
                   "flags has %s, which is not allowed: it is inherited from the parent %s",
                   as_flags(why, FLAGS_MEMORY, placement), parent_name);
}

static void check_origin(struct why *why, size_t origin)
{
    uint64_t alignment = 0;

    for (cl_uint i = 0; i < why->device_count; i++) {
        uint64_t bytes = device_number(why->devices[i], CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;

        if (bytes && origin % bytes)
            alignment = bytes;
    }
    if (alignment)
        why_suspect(why, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                    "origin %zu is not a multiple of the required alignment of %" PRIu64
                    " bytes (CL_DEVICE_MEM_BASE_ADDR_ALIGN of %s is %" PRIu64 " bits)",
                    origin, alignment, as_devices(why), alignment * 8);
}

void explain_sub_buffer(struct why *why)
{
    cl_mem parent = why_handle(why, "buffer");
    uint64_t type = why_number(why, "buffer_create_type");
    cl_buffer_region region;

    if (parent && memory_parent(parent))
        why_broken(why, CL_INVALID_MEM_OBJECT,
                   "buffer is itself a sub-buffer, and they do not nest; use its parent");
    if (parent)
        check_inherited_flags(why, "buffer", parent);
    if (type != CL_BUFFER_CREATE_TYPE_REGION) {
        report_constant(why, CL_INVALID_VALUE, "buffer_create_type", type,
                        "CL_BUFFER_CREATE_TYPE_REGION");
        return;
    }
    if (!peek(&region, why_pointer(why, "buffer_create_info"), sizeof region))
        return;
    if (region.size == 0)
        why_broken(why, CL_INVALID_BUFFER_SIZE,
                   "the region's size is 0, and a sub-buffer needs at least 1 byte");
    check_range(why, "buffer", "origin", region.origin, region.size);
    check_origin(why, region.origin);
}

void explain_pipe(struct why *why)
{
    uint64_t packet = why_number(why, "pipe_packet_size");
    cl_mem_flags other = why_number(why, "flags") & known_flags(FLAGS_MEMORY) &
                         ~(cl_mem_flags)(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS);

    check_feature(why, "pipes", CL_DEVICE_MAX_PIPE_ARGS);
    if (other)
        why_broken(
            why, CL_INVALID_VALUE,
            "flags has %s, but a pipe takes only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS",
            as_flags(why, FLAGS_MEMORY, other));
    if (why_pointer(why, "properties"))
        why_doubt(why, CL_INVALID_VALUE,
                  "properties is not NULL, and only an extension can give it a meaning");
    if (!packet || !why_number(why, "pipe_max_packets"))
        why_broken(why, CL_INVALID_PIPE_SIZE, "%s is 0, and at least 1 is needed",
                   packet ? "pipe_max_packets" : "pipe_packet_size");
    check_limit(why, CL_INVALID_PIPE_SIZE, "pipe_packet_size", packet,
                CL_DEVICE_PIPE_MAX_PACKET_SIZE);
}

struct usage {
    size_t bytes, count;
};

static struct usage usage_of(cl_context handle)
{
    struct usage usage = {0};

    objects_lock();

    const struct object *context = tracked_find(handle, KIND_CONTEXT);

    for (struct object *each = context ? context->children : NULL; each; each = each->next) {
        const struct facts *facts = facts_of(each);
        bool has_size =
            facts->kind == KIND_BUFFER || (facts->kind == KIND_ALLOCATION &&
                                           strcmp(facts->command.call, "clHostMemAllocINTEL") != 0);

        if (has_size && facts->size && object_is_alive(each)) {
            usage.bytes = add_sizes(usage.bytes, facts->size);
            usage.count++;
        }
    }
    objects_unlock();
    return usage;
}

void check_memory_in_use(struct why *why)
{
    size_t wanted = why->call->entry->makes ? why_size(why, "size") : 0;

    if (why->code != CL_MEM_OBJECT_ALLOCATION_FAILURE || why->device_count != 1)
        return;

    uint64_t capacity = why_limit(why, CL_DEVICE_GLOBAL_MEM_SIZE);
    struct usage usage = usage_of(why->context);

    if (capacity && add_sizes(usage.bytes, wanted) > capacity)
        why_suspect(why, why->code,
                    "the context's %zu live buffer%s and allocations take %zu bytes%s, and %s has "
                    "%" PRIu64 " (CL_DEVICE_GLOBAL_MEM_SIZE)",
                    usage.count, plural(usage.count), usage.bytes,
                    wanted ? phrase(why, ", this one needs %zu more", wanted) : "", as_devices(why),
                    capacity);
}

/* Shared virtual memory, and Intel's unified shared memory. */
#include "memory.h"

#include "explain/ranges.h"
#include "opencl/state/unseen.h"

struct block block_holding(const void *pointer)
{
    struct block block = {0};

    objects_lock();

    struct object *allocation = ranges_find((uintptr_t)pointer);

    if (allocation)
        block = (struct block){(size_t)((uintptr_t)pointer - object_value(allocation)),
                               facts_of(allocation)->size,
                               reveal_pointer(facts_of(allocation)->context)};
    objects_unlock();
    return block;
}

static bool takes_any_host_pointer(const struct why *why)
{
    return why_limit(why, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM ||
           why_limit(why, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL);
}

static void report_stray(struct why *why, const char *name, const void *pointer, cl_int code,
                         bool frees)
{
    if (code != why->code)
        return;
    if (tracked_was_released(pointer, KIND_ALLOCATION))
        (unseen_objects_possible() ? why_doubt : why_suspect)(
            why, code, "%s %p is the address of an allocation that was already freed", name,
            pointer);
    else if (unseen_objects_possible() || (!frees && takes_any_host_pointer(why)))
        why_doubt(why, code,
                  "%s %p is in no SVM or USM allocation that urlast knows of, though the driver "
                  "may take other memory",
                  name, pointer);
    else
        why_suspect(why, code, "%s %p is not inside any live SVM or USM allocation", name, pointer);
}

static void check_pointer(struct why *why, const char *name, const void *pointer, size_t size,
                          bool may_be_host)
{
    struct block block = block_holding(pointer);
    size_t offset = block.offset;

    if (!pointer)
        why_suspect(why, CL_INVALID_VALUE, "%s is NULL", name);
    else if (!block.size && !may_be_host)
        report_stray(why, name, pointer, CL_INVALID_VALUE, false);
    if (!block.size)
        return;
    if (size > block.size - offset)
        why_broken(why, CL_INVALID_VALUE,
                   "size %s from %s, at offset %zu, is past the end of its allocation, which has "
                   "%zu bytes",
                   as_size(why, size), name, offset, block.size);
    if (why->context && block.context && block.context != why->context)
        why_suspect(why, why->code == CL_INVALID_CONTEXT ? why->code : CL_INVALID_VALUE,
                    "%s was allocated in context %p, but the call is for a different one, %p", name,
                    (void *)block.context, (void *)why->context);
}

static void check_start(struct why *why, const char *name, const void *pointer)
{
    struct block block = block_holding(pointer);

    check_pointer(why, name, pointer, 0, true);
    if (pointer && !block.size)
        report_stray(why, name, pointer, CL_INVALID_VALUE, true);
    if (block.offset)
        why_broken(why, CL_INVALID_VALUE,
                   "%s is %zu bytes into an allocation of %zu bytes, not at its start", name,
                   block.offset, block.size);
}

static void check_request(struct why *why)
{
    size_t size = why_size(why, "size");
    uint64_t alignment = why_number(why, "alignment");
    uint64_t largest = why_limit(why, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE);

    if (size == 0)
        why_broken(why, CL_INVALID_BUFFER_SIZE, "size is 0, and at least 1 byte is needed");
    check_memory_limit(why, CL_INVALID_BUFFER_SIZE, "size", size, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (__builtin_popcountll(alignment) > 1)
        why_broken(why, CL_INVALID_VALUE, "alignment %" PRIu64 " is not a power of two", alignment);
    else if (largest && alignment > largest)
        why_doubt(why, CL_INVALID_VALUE,
                  "alignment %" PRIu64 " exceeds the limit of %" PRIu64
                  " bytes that a driver must support, the size of the largest data type of %s",
                  alignment, largest, as_devices(why));
}

bool check_svm(struct why *why)
{
    return check_feature(why, "shared virtual memory", CL_DEVICE_SVM_CAPABILITIES);
}

static void check_svm_flag(struct why *why, cl_mem_flags flag, uint64_t capability,
                           const char *capability_name)
{
    for (cl_uint i = 0; why_number(why, "flags") & flag && i < why->device_count; i++)
        if (!(device_number(why->devices[i], CL_DEVICE_SVM_CAPABILITIES) & capability))
            why_broken(why, CL_INVALID_OPERATION, "flags has %s, but %s lacks %s",
                       as_flags(why, FLAGS_MEMORY, flag), as_device(why, why->devices[i]),
                       capability_name);
}

void explain_svm_allocation(struct why *why)
{
    const cl_mem_flags fine = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    cl_mem_flags flags = why_number(why, "flags");
    cl_mem_flags other = flags & known_flags(FLAGS_MEMORY) &
                         ~(fine | CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);

    check_svm(why);
    check_request(why);
    if ((flags & fine) == CL_MEM_SVM_ATOMICS)
        why_broken(why, CL_INVALID_VALUE,
                   "flags has CL_MEM_SVM_ATOMICS, which needs CL_MEM_SVM_FINE_GRAIN_BUFFER too");
    check_svm_flag(why, CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                   "CL_DEVICE_SVM_FINE_GRAIN_BUFFER");
    check_svm_flag(why, CL_MEM_SVM_ATOMICS, CL_DEVICE_SVM_ATOMICS, "CL_DEVICE_SVM_ATOMICS");
    if (other)
        why_suspect(why, CL_INVALID_VALUE, "flags has %s, which is not valid for SVM",
                    as_flags(why, FLAGS_MEMORY, other));
}

void explain_usm_allocation(struct why *why)
{
    uint64_t flags = 0;
    const struct property_rule rules[] = {{CL_MEM_ALLOC_FLAGS_INTEL, &flags}, {0}};

    check_request(why);
    check_properties(why, "properties", sizeof(cl_properties), CL_INVALID_PROPERTY, rules);
}

void explain_usm(struct why *why)
{
    static const char *const names[] = {"svm_ptr", "ptr", "dst_ptr", "src_ptr"};
    size_t size = why_size(why, "size");
    const void *from = why_pointer(why, "src_ptr"), *to = why_pointer(why, "dst_ptr");

    for (size_t i = 0; i < COUNT(names); i++) {
        const void *pointer = why_pointer(why, names[i]);

        if (pointer && why_has(why, "pattern"))
            check_pattern(why, phrase(why, "the address %s %p", names[i], pointer),
                          (uintptr_t)pointer);
        if (why_has(why, "size") && size == 0)
            why_suspect(why, CL_INVALID_VALUE, "size is 0, and the driver needs at least 1 byte");
        if (pointer)
            check_pointer(why, names[i], pointer, size, from != NULL);
    }
    if (from && to && ranges_overlap((uintptr_t)from, (uintptr_t)to, size))
        why_broken(
            why, CL_MEM_COPY_OVERLAP,
            "src_ptr and dst_ptr are %zu bytes apart, so copying size %s makes them overlap",
            (size_t)(from < to ? (uintptr_t)to - (uintptr_t)from : (uintptr_t)from - (uintptr_t)to),
            as_size(why, size));
}

void explain_svm(struct why *why)
{
    if (check_svm(why))
        explain_usm(why);
}

void explain_svm_pointers(struct why *why)
{
    uint64_t count = why_number(why, "num_svm_pointers");
    void *pointer;
    size_t size;

    check_svm(why);
    if (count == 0)
        why_suspect(why, CL_INVALID_VALUE,
                    "num_svm_pointers is 0, and the driver needs at least 1");
    for (size_t i = 0; i < count && i < LONGEST_LIST && why->rank < RANK_SUSPECTED; i++) {
        char name[64];

        if (!PEEK_ELEMENT(&pointer, why_pointer(why, "svm_pointers"), i))
            return;
        PEEK_ELEMENT(&size, why_pointer(why, "sizes"), i);
        snprintf(name, sizeof name, "svm_pointers[%zu]", i);
        if (why_has(why, "sizes"))
            check_pointer(why, name, pointer, size, false);
        else if (!pointer || !why_pointer(why, "pfn_free_func"))
            check_start(why, name, pointer);
    }
}

void explain_usm_free(struct why *why)
{
    check_start(why, "ptr", why_pointer(why, "ptr"));
}

void check_shared_pointer(struct why *why, const char *name, const void *pointer, cl_int code)
{
    if (pointer && !block_holding(pointer).size)
        report_stray(why, name, pointer, code, false);
}

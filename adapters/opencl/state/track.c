#include "track.h"

#include "arguments.h"
#include "base/peek.h"
#include "explain/ranges.h"
#include "notes.h"
#include "startup.h"
#include "unseen.h"
#include "waiters.h"

#include <string.h>

static cl_platform_id platform_of(cl_device_id device)
{
    struct tracked known;

    if (tracked_get(device, KIND_DEVICE, &known) && known.platform)
        return known.platform;
    return ASK(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
}

static void describe_queue(struct facts *queue, cl_command_queue handle)
{
    cl_bitfield properties = ASK(cl_bitfield, clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);

    queue->device =
        disguise_pointer(ASK(cl_device_id, clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE));
    queue->profiled = properties & CL_QUEUE_PROFILING_ENABLE;
    queue->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->is_default = properties & CL_QUEUE_ON_DEVICE_DEFAULT;
    queue->command.call = NULL;
}

static void describe_kernel(struct facts *kernel, cl_kernel handle)
{
    size_t size;
    char *name = ASK_ALLOCATED(&size, clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
    char *kept = kernel->command.kernel;

    if (name && snprintf(kept, KERNEL_NAME_SIZE, "%s", name) >= KERNEL_NAME_SIZE)
        memcpy(kept + KERNEL_NAME_SIZE - sizeof "...", "...", sizeof "...");
    free(name);
    kernel->arguments = ASK(cl_uint, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS);
}

static void forget_arguments(struct object *kernel)
{
    arguments_forget(reveal_pointer(kernel->key.value), facts_of(kernel)->arguments);
}

/* Needs the lock. */
static struct object *add_child(void *handle, struct facts *facts, struct object *parent)
{
    const struct facts *inherited = facts_of(parent);

    if (parent) {
        facts->platform = inherited->platform;
        facts->context = inherited->context;
        if (facts->kind == KIND_COMMAND_BUFFER)
            facts->device = inherited->device;
    }

    struct object *object = tracked_add(handle, facts, parent);

    if (object && facts->kind == KIND_QUEUE)
        objects_tie(object, tracked_find(reveal_pointer(facts->device), KIND_DEVICE), TIE_MAY_KEEP);
    return object;
}

/* A context may be the first that the layer sees of its devices, as when it is made from a type. */
OUT_OF_LINE static void add_context(cl_context handle, const struct call *maker)
{
    cl_device_id devices[MAX_DEVICES], *named = maker ? call_pointer(maker, "devices") : NULL;
    cl_uint count = ASK_ARRAY(devices, MAX_DEVICES, clGetContextInfo, handle, CL_CONTEXT_DEVICES);
    cl_platform_id platform = count ? platform_of(devices[0]) : NULL;

    for (cl_uint i = 0; maker && i < count; i++)
        if (!named || (!is_live(devices[i], KIND_DEVICE) &&
                       !ASK(cl_device_id, clGetDeviceInfo, devices[i], CL_DEVICE_PARENT_DEVICE)))
            tracked_add_root(devices[i], KIND_DEVICE, platform);
    objects_lock();

    struct object *context =
        tracked_add(handle,
                    &(struct facts){.kind = KIND_CONTEXT,
                                    .platform = disguise_pointer(platform),
                                    .context = disguise_pointer(handle),
                                    .command.call = maker ? maker->entry->name : NULL},
                    NULL);

    for (cl_uint i = 0; context && i < count; i++)
        objects_tie(context, tracked_find(devices[i], KIND_DEVICE), TIE_KEEPS);
    /* PoCL lists the root device in place of the sub-devices that it was given. */
    for (size_t i = 0; context && named && i < call_number(maker, "num_devices"); i++)
        objects_tie(context, tracked_find(named[i], KIND_DEVICE), TIE_MAY_KEEP);
    if (context)
        context->uncounted = !maker;
    objects_unlock();
}

/* Needs the lock. Clones of a kernel belong to its program. */
static struct object *parent_for(const struct call *call, enum kind kind)
{
    if (kind == KIND_COMMAND_BUFFER)
        return tracked_find(*(void **)call_pointer(call, "queues"), KIND_QUEUE);

    enum kind first_kind = call->entry->parameters[0].detail;
    struct object *first = tracked_find(call->values[0].pointer, first_kind);

    return first && first_kind == KIND_KERNEL ? first->parent.target : first;
}

/* Needs the lock. Returns the references that the program has already, to a handle that a call has
 * just made. Making the default device queue again gives the same queue, and a link shows its
 * program to the callback, which may retain it, before it returns. */
static unsigned earlier_references(const struct call *call, void *handle, const struct facts *facts)
{
    if (!facts->is_default && facts->kind != KIND_PROGRAM)
        return 0;

    struct object *known = tracked_find(handle, facts->kind);

    if (!known)
        return 0;
    if (facts->is_default ? facts_of(known)->is_default
                          : known->uncounted && call_pointer(call, "pfn_notify"))
        return known->references;
    return 0;
}

static cl_mem memory_under_image(const struct call *call)
{
    cl_image_desc description;

    peek(&description, call_pointer(call, "image_desc"), sizeof description);
    return description.mem_object;
}

void track_made(const struct call *call, void *handle, enum kind kind)
{
    struct facts facts = {.kind = kind, .command.call = call->entry->name};
    cl_mem underlying = NULL;

    if (!handle)
        return;
    notes_forget_null_result(kind);
    if (kind == KIND_CONTEXT) {
        add_context(handle, call);
        return;
    }
    if (kind == KIND_QUEUE)
        describe_queue(&facts, handle);
    else if (kind == KIND_KERNEL)
        describe_kernel(&facts, handle);
    else if (kind == KIND_ALLOCATION || kind == KIND_BUFFER)
        facts.size = (size_t)call_number(call, "size");
    else if (kind == KIND_IMAGE)
        underlying = memory_under_image(call);
    else if (kind == KIND_EVENT)
        facts.profiled = true; /* it has no queue to blame */

    objects_lock();

    unsigned earlier = earlier_references(call, handle, &facts);
    struct object *object = add_child(handle, &facts, parent_for(call, kind));

    while (object && earlier--)
        objects_retain(object);
    if (object && underlying && underlying != handle)
        objects_tie(object, tracked_find(underlying, KIND_MEMORY), TIE_KEEPS);
    if (object && kind == KIND_ALLOCATION)
        ranges_add(object, facts.size);
    if (object && kind == KIND_KERNEL) {
        arguments_follow(handle, facts.arguments);
        object->on_leaving = forget_arguments;
    }
    if (object && call->entry->makes_user_event)
        waiters_open_gate(object);
    objects_unlock();
}

void track_before_results(struct call *call)
{
    union value *results = call_with_role(call, ROLE_RESULTS);

    if (results[0].pointer && !results[1].pointer)
        results[1].pointer = &call->spare.count;
}

/* Returns how many handles the call wrote. */
static size_t results_of(const struct call *call, void ***handles)
{
    const union value *results = call_with_role(call, ROLE_RESULTS);
    const cl_uint *count = results[1].pointer;

    *handles = results[0].pointer;
    if (!*handles)
        return 0;
    return *count < results[-1].number ? *count : (size_t)results[-1].number;
}

void track_results(struct call *call)
{
    enum kind kind =
        call->entry->parameters[call_with_role(call, ROLE_RESULTS) - call->values].detail;
    void **handles;

    for (size_t i = 0, count = results_of(call, &handles); i < count; i++)
        track_made(call, handles[i], kind);
}

void track_before_device_list(struct call *call)
{
    track_before_results(call);
    startup_begin_listing();
}

void track_device_list(struct call *call)
{
    cl_platform_id platform = call->values[0].pointer;
    void **devices;
    size_t count = results_of(call, &devices);

    if (count && !platform)
        platform = platform_of(devices[0]);
    for (size_t i = 0; i < count; i++)
        tracked_add_root(devices[i], KIND_DEVICE, platform);
    if (count)
        notes_forget_null_result(KIND_DEVICE);
    startup_end_listing(platform);
}

void track_device_list_failed(struct call *call)
{
    /* With any other code, the driver may have refused the call before it started. */
    startup_end_listing(call->code == CL_DEVICE_NOT_FOUND ? call_pointer(call, "platform") : NULL);
}

void track_before_context_from_type(struct call *call)
{
    notes_listen(call);
    startup_begin_listing();
}

void track_context_from_type(struct call *call)
{
    struct tracked context;

    tracked_get(call->result, KIND_CONTEXT, &context);
    startup_end_listing(context.platform);
}

/* These are root devices, which the program need not have listed. */
void track_gl_devices(struct call *call)
{
    cl_device_id *devices = call_pointer(call, "param_value");
    const size_t *written = call_pointer(call, "param_value_size_ret");

    if (devices && !written)
        unseen_note_function(call->entry->name);
    for (size_t i = 0; devices && written && i < *written / sizeof *devices; i++)
        if (devices[i])
            tracked_add_root(devices[i], KIND_DEVICE, platform_of(devices[i]));
}

void track_queue_properties(struct call *call)
{
    struct facts now = {0};

    describe_queue(&now, call->values[0].pointer);
    objects_lock();

    struct facts *queue = facts_of(tracked_find(call->values[0].pointer, KIND_QUEUE));

    if (queue) {
        queue->profiled = now.profiled;
        queue->out_of_order = now.out_of_order;
    }
    objects_unlock();
}

void track_clone(struct call *call)
{
    struct tracked clone;

    tracked_get(call->result, KIND_KERNEL, &clone);
    for (cl_uint i = 0; i < clone.facts.arguments; i++)
        if (!arguments_is_unset(call->values[0].pointer, i))
            arguments_mark_set(call->result, i);
}

/* The program got the handle from a query or an extension, and now holds a reference. How the
 * object came about is unknown, so no argument of a kernel is called unset. */
OUT_OF_LINE static void adopt(void *handle, enum kind kind)
{
    struct facts facts = {.kind = kind};
    cl_context context = NULL;

    /* Some drivers retain a handle of the wrong kind, and would crash on a query. */
    if (!handle || tracked_kind(handle))
        return;
    if (kind == KIND_CONTEXT) {
        add_context(handle, NULL);
        return;
    }
    if (kind == KIND_QUEUE) {
        context = ASK(cl_context, clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT);
        describe_queue(&facts, handle);
    }
    objects_lock();

    struct object *object = add_child(handle, &facts, tracked_find(context, KIND_CONTEXT));

    if (object)
        object->uncounted = true;
    objects_unlock();
}

void track_retain(struct call *call)
{
    void *handle = call->values[0].pointer;
    enum kind kind = call->entry->parameters[0].detail;

    objects_lock();

    struct object *object = tracked_find(handle, kind);

    if (object)
        objects_retain(object);
    objects_unlock();
    if (!object)
        adopt(handle, kind);
}

void track_before_release(struct call *call)
{
    call->spare.mark = objects_newest_serial();
}

static void release(const void *handle, enum kind kind, uint64_t newest_serial)
{
    struct waiter *waiters = NULL;

    objects_lock();

    struct object *object = tracked_find(handle, kind);

    if (object && object->serial <= newest_serial) {
        if (object->references == 1 && (facts_of(object)->holds || facts_of(object)->waiters))
            waiters = waiters_before_last_release(object);
        objects_release(object);
    }
    objects_unlock();
    if (waiters)
        waiters_drop(waiters);
}

void track_release(struct call *call)
{
    release(call->values[0].pointer, call->entry->parameters[0].detail, call->spare.mark);
}

void track_free(struct call *call)
{
    release(call->values[1].pointer, KIND_ALLOCATION, call->spare.mark);
}

/* With a callback, the program frees the blocks itself. */
void track_enqueued_free(struct call *call)
{
    void **pointers = call_pointer(call, "svm_pointers");

    if (call_pointer(call, "pfn_free_func"))
        return;
    for (size_t i = 0; pointers && i < call_number(call, "num_svm_pointers"); i++)
        release(pointers[i], KIND_ALLOCATION, call->spare.mark);
}

/* Needs the lock. A mapping has a reference for each time that its pointer was given out. */
static void add_mapping(struct object *memory, const void *pointer, const struct mapping *added)
{
    struct object *mapping = tracked_find(pointer, KIND_MAPPING);

    if (mapping && mapping->parent.target == memory) {
        objects_retain(mapping);
        if (memcmp(mapping_of(mapping), added, sizeof *added) != 0)
            mapping_of(mapping)->size = 0;
        return;
    }
    /* A buffer and its sub-buffer can be mapped at one address, and the table holds only one. */
    if (mapping)
        facts_of(mapping->parent.target)->lost_mappings = true;
    if (!objects_add(KIND_MAPPING, (uintptr_t)pointer, (struct object_tie){memory, TIE_PART_OF},
                     added, sizeof *added))
        facts_of(memory)->lost_mappings = true;
}

void track_map(struct call *call)
{
    struct mapping added = {(size_t)call_number(call, "offset"), (size_t)call_number(call, "size"),
                            call_number(call, "map_flags")};

    objects_lock();

    struct object *memory = tracked_find(call->values[1].pointer, KIND_MEMORY);

    if (memory)
        add_mapping(memory, call->result, &added);
    objects_unlock();
}

void track_unmap(struct call *call)
{
    const void *pointer = call->values[2].pointer;

    objects_lock();

    struct object *memory = tracked_find(call->values[1].pointer, KIND_MEMORY);
    struct object *mapping = tracked_find(pointer, KIND_MAPPING);

    if (memory && mapping && mapping->parent.target == memory) {
        facts_of(memory)->unmapped = disguise_pointer(pointer);
        objects_release(mapping);
    }
    objects_unlock();
}

void track_recorded(struct call *call)
{
    const cl_sync_point_khr *point = call_pointer(call, "sync_point");

    objects_lock();

    struct object *buffer = tracked_find(call->values[0].pointer, KIND_COMMAND_BUFFER);

    if (buffer && point && *point > facts_of(buffer)->last_sync_point)
        facts_of(buffer)->last_sync_point = *point;
    for (size_t i = 1; buffer && i < call->entry->count; i++) {
        const struct parameter *parameter = &call->entry->parameters[i];

        if (parameter->role == ROLE_HANDLE)
            objects_tie(buffer, tracked_find(call->values[i].pointer, parameter->detail),
                        TIE_MAY_KEEP);
    }
    objects_unlock();
}

void track_finalized(struct call *call)
{
    objects_lock();

    struct facts *buffer = facts_of(tracked_find(call->values[0].pointer, KIND_COMMAND_BUFFER));

    if (buffer)
        buffer->settled = true;
    objects_unlock();
}

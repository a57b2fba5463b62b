#include "track.h"

#include "arguments.h"
#include "waiters.h"

#include <string.h>

static void add_root_device(cl_device_id device)
{
    struct object known;

    if (objects_get(device, &known) && known.kind == KIND_DEVICE)
        return;
    objects_add(&(struct object){
        .handle = device,
        .kind = KIND_DEVICE,
        .root = true,
        .platform = ASK(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM)});
}

/* A context made from a type is the first that the layer sees of its devices. */
static void describe_context(struct object *context)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count =
        ASK_ARRAY(devices, MAX_DEVICES, clGetContextInfo, context->handle, CL_CONTEXT_DEVICES);

    for (cl_uint i = 0; i < count; i++)
        add_root_device(devices[i]);
    context->context = context->handle;
    if (count)
        context->platform = ASK(cl_platform_id, clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM);
}

static void describe_queue(struct object *queue)
{
    queue->device = ASK(cl_device_id, clGetCommandQueueInfo, queue->handle, CL_QUEUE_DEVICE);
    queue->profiled = ASK(cl_bitfield, clGetCommandQueueInfo, queue->handle, CL_QUEUE_PROPERTIES) &
                      CL_QUEUE_PROFILING_ENABLE;
    queue->command.call = NULL;
}

static void describe_kernel(struct object *kernel)
{
    size_t size;
    char *name = ASK_ALLOCATED(&size, clGetKernelInfo, kernel->handle, CL_KERNEL_FUNCTION_NAME);
    char *kept = kernel->command.kernel;

    if (name && snprintf(kept, KERNEL_NAME_SIZE, "%s", name) >= KERNEL_NAME_SIZE)
        memcpy(kept + KERNEL_NAME_SIZE - sizeof "...", "...", sizeof "...");
    free(name);
    kernel->arguments = ASK(cl_uint, clGetKernelInfo, kernel->handle, CL_KERNEL_NUM_ARGS);
    kernel->parent = ASK(cl_program, clGetKernelInfo, kernel->handle, CL_KERNEL_PROGRAM);
}

static void inherit(struct object *object, void *parent_handle)
{
    const struct object *parent = objects_lock(parent_handle);

    if (parent) {
        object->platform = parent->platform;
        object->context = parent->context;
        object->device = parent->device;
    }
    objects_unlock(parent_handle);
    object->parent = parent_handle;
}

void track_made(const struct call *call, void *handle, enum kind kind)
{
    struct object object = {.handle = handle, .kind = kind, .command.call = call->entry->name};

    if (!handle)
        return;
    if (kind == KIND_CONTEXT)
        describe_context(&object);
    else if (kind == KIND_COMMAND_BUFFER)
        inherit(&object, *(void **)call_pointer(call, "queues"));
    else
        inherit(&object, call->values[0].pointer);

    if (kind == KIND_QUEUE) {
        describe_queue(&object);
    } else if (kind == KIND_KERNEL) {
        describe_kernel(&object);
    } else if (kind == KIND_ALLOCATION || kind == KIND_BUFFER) {
        object.size = (size_t)call_number(call, "size");
    } else if (kind == KIND_EVENT) {
        object.user_event = strcmp(call->entry->name, "clCreateUserEvent") == 0;
    }
    objects_add(&object);
}

void track_before_results(struct call *call)
{
    union value *results = call_with_role(call, ROLE_RESULTS);

    if (results[0].pointer && !results[1].pointer)
        results[1].pointer = &call->spare.count;
}

void track_results(struct call *call)
{
    const union value *results = call_with_role(call, ROLE_RESULTS);
    enum kind kind = call->entry->parameters[results - call->values].detail;
    void **handles = results[0].pointer;
    const cl_uint *count = results[1].pointer;

    for (size_t i = 0; handles && i < results[-1].number && i < *count; i++) {
        if (call->entry->parameters[0].detail == KIND_PLATFORM)
            add_root_device(handles[i]);
        else
            track_made(call, handles[i], kind);
    }
}

void track_clone(struct call *call)
{
    struct object clone;

    objects_get(call->result, &clone);
    for (cl_uint i = 0; i < clone.arguments; i++)
        if (!arguments_is_unset(call->values[0].pointer, i))
            arguments_mark_set(call->result, i);
}

/* The program got the handle from a query or an extension, and now holds a reference. How the
 * object came about is unknown, so no argument of a kernel is called unset. */
static void adopt(void *handle, enum kind kind)
{
    struct object object = {.handle = handle, .kind = kind};

    if (kind == KIND_CONTEXT)
        describe_context(&object);
    if (kind == KIND_QUEUE) {
        inherit(&object, ASK(cl_context, clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT));
        describe_queue(&object);
    }
    objects_add(&object);
}

void track_retain(struct call *call)
{
    void *handle = call->values[0].pointer;
    struct object *object = objects_lock(handle);

    if (object)
        object->references++;
    objects_unlock(handle);
    if (!object && handle)
        adopt(handle, call->entry->parameters[0].detail);
}

void track_before_release(struct call *call)
{
    call->spare.mark = objects_mark(call->values[0].pointer);
}

static bool is_allocation_of(const struct object *object, void *context)
{
    return object->kind == KIND_ALLOCATION && object->context == context;
}

void track_release(struct call *call)
{
    void *handle = call->values[0].pointer;
    struct attachment *waiters = NULL;

    if (objects_release(handle, call->spare.mark, &waiters) &&
        call->entry->parameters[0].detail == KIND_CONTEXT && objects_allocations)
        objects_visit(is_allocation_of, handle);
    waiters_drop(waiters);
}

/* A bad pointer may be the handle of something else, which a mark of 0 leaves alone. */
static uint64_t mark_allocation(const void *pointer)
{
    struct object object;

    objects_get(pointer, &object);
    return object.kind == KIND_ALLOCATION ? object.serial : 0;
}

void track_before_free(struct call *call)
{
    call->spare.mark = mark_allocation(call->values[1].pointer);
}

void track_free(struct call *call)
{
    objects_release(call->values[1].pointer, call->spare.mark, NULL);
}

/* With a callback, the program frees the blocks itself. */
void track_enqueued_free(struct call *call)
{
    void **pointers = call_pointer(call, "svm_pointers");

    if (call_pointer(call, "pfn_free_func"))
        return;
    for (size_t i = 0; i < call_number(call, "num_svm_pointers"); i++)
        objects_release(pointers[i], mark_allocation(pointers[i]), NULL);
}

void track_map(struct call *call)
{
    const void *memory = call->values[1].pointer;
    struct object *object = objects_lock(memory);
    struct attachment *attachment = object ? malloc(sizeof *attachment) : NULL;

    if (attachment) {
        attachment->mapping.pointer = call->result;
        attachment->mapping.offset = (size_t)call_number(call, "offset");
        attachment->mapping.size = (size_t)call_number(call, "size");
        attachment->mapping.flags = call_number(call, "map_flags");
        attachment->next = object->attachments;
        object->attachments = attachment;
    } else if (object) {
        object->command.call = NULL; /* its mappings are no longer all known */
    }
    objects_unlock(memory);
}

void track_unmap(struct call *call)
{
    const void *memory = call->values[1].pointer, *pointer = call->values[2].pointer;
    struct object *object = objects_lock(memory);
    struct attachment **link = object ? &object->attachments : NULL;

    while (link && *link && (*link)->mapping.pointer != pointer)
        link = &(*link)->next;
    if (link && *link) {
        struct attachment *found = *link;

        *link = found->next;
        free(found);
        object->unmapped = pointer;
    }
    objects_unlock(memory);
}

void track_recorded(struct call *call)
{
    const cl_sync_point_khr *point = call_pointer(call, "sync_point");
    struct object *buffer = objects_lock(call->values[0].pointer);

    if (buffer && point && *point > buffer->last_sync_point)
        buffer->last_sync_point = *point;
    objects_unlock(call->values[0].pointer);
}

void track_finalized(struct call *call)
{
    struct object *buffer = objects_lock(call->values[0].pointer);

    if (buffer)
        buffer->settled = true;
    objects_unlock(call->values[0].pointer);
}

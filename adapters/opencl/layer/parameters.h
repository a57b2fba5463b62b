/* The words that the tables describe parameters with. Each gives one or more tuples of
 * (type, name, member of union value, role, detail, required). */
#ifndef ADAPTERS_OPENCL_LAYER_PARAMETERS_H
#define ADAPTERS_OPENCL_LAYER_PARAMETERS_H

#include "call.h"

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_destructor)(cl_context, void *);
typedef void(CL_CALLBACK *memory_destructor)(cl_mem, void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *svm_destructor)(cl_command_queue, cl_uint, void **, void *);

#define UINT(name) (cl_uint, name, number, ROLE_NUMBER, 0, false)
#define INT(name) (cl_int, name, number, ROLE_SIGNED, 0, false)
#define SIZE(name) (size_t, name, number, ROLE_SIZE, 0, false)
#define CONSTANT(name) (cl_uint, name, number, ROLE_CONSTANT, 0, false)
#define FLAGS(set, name) (cl_bitfield, name, number, ROLE_FLAGS, FLAGS_##set, false)
#define BLOCKING (cl_bool, blocking, number, ROLE_BLOCKING, 0, false)

#define MAYBE(type, name) (type, name, pointer, ROLE_POINTER, 0, false)
#define NEEDED(type, name) (type, name, pointer, ROLE_POINTER, 0, true)
#define STRING(name) (const char *, name, pointer, ROLE_STRING, 0, true)
#define OPTIONS (const char *, options, pointer, ROLE_STRING, 0, false)
#define TRIPLE(name) (const size_t *, name, pointer, ROLE_TRIPLE, 0, true)
#define RANGE(name) (const size_t *, name, pointer, ROLE_RANGE, 0, false)

#define HANDLE(type, kind, name) (type, name, pointer, ROLE_HANDLE, KIND_##kind, true)
#define MAYBE_HANDLE(type, kind, name) (type, name, pointer, ROLE_HANDLE, KIND_##kind, false)
#define PLATFORM MAYBE_HANDLE(cl_platform_id, PLATFORM, platform)
#define DEVICE HANDLE(cl_device_id, DEVICE, device)
#define MAYBE_DEVICE MAYBE_HANDLE(cl_device_id, DEVICE, device)
#define CONTEXT HANDLE(cl_context, CONTEXT, context)
#define QUEUE HANDLE(cl_command_queue, QUEUE, command_queue)
#define MEMORY HANDLE(cl_mem, MEMORY, memobj)
#define BUFFER(name) HANDLE(cl_mem, BUFFER, name)
#define IMAGE(name) HANDLE(cl_mem, IMAGE, name)
#define SAMPLER HANDLE(cl_sampler, SAMPLER, sampler)
#define PROGRAM HANDLE(cl_program, PROGRAM, program)
#define KERNEL HANDLE(cl_kernel, KERNEL, kernel)
#define EVENT HANDLE(cl_event, EVENT, event)

#define LIST(count, type, kind, name) \
    UINT(count), (type, name, pointer, ROLE_LIST, KIND_##kind, true)
#define MAYBE_LIST(count, type, kind, name) \
    UINT(count), (type, name, pointer, ROLE_LIST, KIND_##kind, false)
#define RESULTS(capacity, type, kind, name, count) \
    UINT(capacity), (type, name, pointer, ROLE_RESULTS, KIND_##kind, false), MAYBE(cl_uint *, count)
#define NOTIFY(type) (type, pfn_notify, pointer, ROLE_CALLBACK, 0, false), MAYBE(void *, user_data)
#define NEEDED_NOTIFY(type) NEEDED(type, pfn_notify), MAYBE(void *, user_data)

#define EVENT_RESULT(required) (cl_event *, event, pointer, ROLE_EVENT_RESULT, 0, required)
#define WAIT_LIST \
    UINT(num_events_in_wait_list), \
        (const cl_event *, event_wait_list, pointer, ROLE_WAIT_LIST, KIND_EVENT, false), \
        EVENT_RESULT(false)
#define ANSWER \
    SIZE(param_value_size), MAYBE(void *, param_value), MAYBE(size_t *, param_value_size_ret)
#define INFO CONSTANT(param_name), ANSWER

/* Runs of parameters that several functions share. */
#define DEVICE_LIST MAYBE_LIST(num_devices, const cl_device_id *, DEVICE, device_list)
#define NEEDED_DEVICES(name) LIST(num_devices, const cl_device_id *, DEVICE, name)
#define SHARED_OBJECTS MAYBE_LIST(num_objects, const cl_mem *, MEMORY, mem_objects)
#define MEMORY_FLAGS FLAGS(MEMORY, flags)
#define HOST_PTR MAYBE(void *, host_ptr)
#define IMAGE_FORMAT MAYBE(const cl_image_format *, image_format)
#define IMAGE_DESC MAYBE(const cl_image_desc *, image_desc)
#define GL_TEXTURE CONTEXT, MEMORY_FLAGS, UINT(target), INT(miplevel), UINT(texture)
#define PATTERN NEEDED(const void *, pattern), SIZE(pattern_size)
#define HOST_RECTANGLE \
    BUFFER(buffer), BLOCKING, TRIPLE(buffer_origin), TRIPLE(host_origin), TRIPLE(region), \
        SIZE(buffer_row_pitch), SIZE(buffer_slice_pitch), SIZE(host_row_pitch), \
        SIZE(host_slice_pitch)
#define HOST_IMAGE \
    IMAGE(image), BLOCKING, TRIPLE(origin), TRIPLE(region), SIZE(row_pitch), SIZE(slice_pitch)
#define SUB_GROUP_INFO \
    KERNEL, MAYBE_DEVICE, CONSTANT(param_name), SIZE(input_value_size), \
        MAYBE(const void *, input_value), ANSWER

/* What a command takes, whether it is enqueued or recorded in a command buffer. */
#define COPY_BUFFER \
    BUFFER(src_buffer), BUFFER(dst_buffer), SIZE(src_offset), SIZE(dst_offset), SIZE(size)
#define COPY_RECTANGLE \
    BUFFER(src_buffer), BUFFER(dst_buffer), TRIPLE(src_origin), TRIPLE(dst_origin), \
        TRIPLE(region), SIZE(src_row_pitch), SIZE(src_slice_pitch), SIZE(dst_row_pitch), \
        SIZE(dst_slice_pitch)
#define COPY_IMAGE \
    IMAGE(src_image), IMAGE(dst_image), TRIPLE(src_origin), TRIPLE(dst_origin), TRIPLE(region)
#define COPY_IMAGE_TO_BUFFER \
    IMAGE(src_image), BUFFER(dst_buffer), TRIPLE(src_origin), TRIPLE(region), SIZE(dst_offset)
#define COPY_BUFFER_TO_IMAGE \
    BUFFER(src_buffer), IMAGE(dst_image), SIZE(src_offset), TRIPLE(dst_origin), TRIPLE(region)
#define COPY_SVM NEEDED(void *, dst_ptr), NEEDED(const void *, src_ptr), SIZE(size)
#define FILL_BUFFER BUFFER(buffer), PATTERN, SIZE(offset), SIZE(size)
#define FILL_IMAGE IMAGE(image), NEEDED(const void *, fill_color), TRIPLE(origin), TRIPLE(region)
#define FILL_SVM(name) NEEDED(void *, name), PATTERN, SIZE(size)
#define LAUNCH \
    KERNEL, UINT(work_dim), RANGE(global_work_offset), RANGE(global_work_size), \
        RANGE(local_work_size)

/* Fields of struct entry that several functions share. */
#define RETAINS .after = track_retain
#define RELEASES .before = track_before_release, .after = track_release
#define LISTS .before = track_before_results, .after = track_results

#endif

/* Every function in the ICD loader's table, except clUnloadCompiler, which cannot fail, and those
 * that exist only on Windows. wrapper.h says what a row means. */
#ifndef ADAPTERS_OPENCL_LAYER_CORE_CALLS_H
#define ADAPTERS_OPENCL_LAYER_CORE_CALLS_H

#include "parameters.h"

/* clang-format off */
#define CORE_CALLS(X) \
    PLATFORM_CALLS(X) QUEUE_CALLS(X) MEMORY_CALLS(X) TRANSFER_CALLS(X) SVM_CALLS(X) \
    PROGRAM_CALLS(X) KERNEL_CALLS(X) EVENT_CALLS(X) SHARING_CALLS(X)

#define PLATFORM_CALLS(X) \
    X(QUERY, clGetPlatformIDs, (.refused = refused_results), \
      RESULTS(num_entries, cl_platform_id *, PLATFORM, platforms, num_platforms)) \
    X(QUERY, clGetPlatformInfo, (), PLATFORM, INFO) \
    X(STATUS, clUnloadPlatformCompiler, (), PLATFORM) \
    X(POINTER, clGetExtensionFunctionAddress, (.after = extensions_wrap), STRING(func_name)) \
    X(POINTER, clGetExtensionFunctionAddressForPlatform, (.after = extensions_wrap), \
      PLATFORM, STRING(func_name)) \
    X(QUERY, clGetDeviceIDs, \
      (.before = track_before_device_list, .after = track_device_list, \
       .undo = track_device_list_failed, .refused = refused_results, .explain = explain_device_type), \
      PLATFORM, FLAGS(DEVICE, device_type), \
      RESULTS(num_entries, cl_device_id *, DEVICE, devices, num_devices)) \
    X(QUERY, clGetDeviceInfo, (), DEVICE, INFO) \
    X(STATUS, clCreateSubDevices, (LISTS, .explain = explain_partition), \
      DEVICE, NEEDED(const cl_device_partition_property *, properties), \
      RESULTS(num_devices, cl_device_id *, DEVICE, out_devices, num_devices_ret)) \
    X(STATUS, clCreateSubDevicesEXT, (LISTS), \
      DEVICE, NEEDED(const cl_device_partition_property_ext *, properties), \
      RESULTS(num_entries, cl_device_id *, DEVICE, out_devices, num_devices)) \
    X(STATUS, clRetainDevice, (RETAINS), DEVICE) \
    X(STATUS, clRetainDeviceEXT, (RETAINS), DEVICE) \
    X(STATUS, clReleaseDevice, (RELEASES), DEVICE) \
    X(STATUS, clReleaseDeviceEXT, (RELEASES), DEVICE) \
    X(QUERY, clGetHostTimer, (.explain = explain_timer), \
      DEVICE, NEEDED(cl_ulong *, host_timestamp)) \
    X(QUERY, clGetDeviceAndHostTimer, (.explain = explain_timer), \
      DEVICE, NEEDED(cl_ulong *, device_timestamp), NEEDED(cl_ulong *, host_timestamp)) \
    X(MAKER(cl_context), clCreateContext, \
      (.makes = KIND_CONTEXT, .before = notes_listen, .explain = explain_context), \
      MAYBE(const cl_context_properties *, properties), NEEDED_DEVICES(devices), \
      NOTIFY(context_callback)) \
    X(MAKER(cl_context), clCreateContextFromType, \
      (.makes = KIND_CONTEXT, .before = track_before_context_from_type, \
       .after = track_context_from_type, .undo = track_device_list_failed, \
       .explain = explain_context), \
      MAYBE(const cl_context_properties *, properties), FLAGS(DEVICE, device_type), \
      NOTIFY(context_callback)) \
    X(STATUS, clRetainContext, (RETAINS), CONTEXT) \
    X(STATUS, clReleaseContext, (RELEASES), CONTEXT) \
    X(QUERY, clGetContextInfo, (), CONTEXT, INFO) \
    X(STATUS, clSetContextDestructorCallback, (), CONTEXT, NEEDED_NOTIFY(context_destructor))

#define QUEUE_CALLS(X) \
    X(MAKER(cl_command_queue), clCreateCommandQueue, \
      (.makes = KIND_QUEUE, .explain = explain_queue_flags), \
      CONTEXT, DEVICE, FLAGS(QUEUE, properties)) \
    X(MAKER(cl_command_queue), clCreateCommandQueueWithProperties, \
      (.makes = KIND_QUEUE, .explain = explain_queue_properties), \
      CONTEXT, DEVICE, MAYBE(const cl_queue_properties *, properties)) \
    X(STATUS, clSetCommandQueueProperty, \
      (.after = track_queue_properties, .explain = explain_queue_flags), \
      QUEUE, FLAGS(QUEUE, properties), UINT(enable), \
      MAYBE(cl_command_queue_properties *, old_properties)) \
    X(STATUS, clSetDefaultDeviceCommandQueue, (.explain = explain_default_queue), \
      CONTEXT, DEVICE, QUEUE) \
    X(STATUS, clRetainCommandQueue, (RETAINS), QUEUE) \
    X(STATUS, clReleaseCommandQueue, (RELEASES), QUEUE) \
    X(QUERY, clGetCommandQueueInfo, (.explain = explain_queue_info), QUEUE, INFO) \
    X(STATUS, clFlush, (), QUEUE) \
    X(STATUS, clFinish, (.after = commands_finished), QUEUE)

#define MEMORY_CALLS(X) \
    X(MAKER(cl_mem), clCreateBuffer, (.makes = KIND_BUFFER, .explain = explain_buffer), \
      CONTEXT, MEMORY_FLAGS, SIZE(size), HOST_PTR) \
    X(MAKER(cl_mem), clCreateBufferWithProperties, \
      (.makes = KIND_BUFFER, .explain = explain_buffer), \
      CONTEXT, MAYBE(const cl_mem_properties *, properties), MEMORY_FLAGS, SIZE(size), HOST_PTR) \
    X(MAKER(cl_mem), clCreateSubBuffer, (.makes = KIND_BUFFER, .explain = explain_sub_buffer), \
      BUFFER(buffer), MEMORY_FLAGS, CONSTANT(buffer_create_type), \
      NEEDED(const void *, buffer_create_info)) \
    X(MAKER(cl_mem), clCreateImage, (.makes = KIND_IMAGE, .explain = explain_image), \
      CONTEXT, MEMORY_FLAGS, IMAGE_FORMAT, IMAGE_DESC, HOST_PTR) \
    X(MAKER(cl_mem), clCreateImageWithProperties, (.makes = KIND_IMAGE, .explain = explain_image), \
      CONTEXT, MAYBE(const cl_mem_properties *, properties), MEMORY_FLAGS, IMAGE_FORMAT, \
      IMAGE_DESC, HOST_PTR) \
    X(MAKER(cl_mem), clCreateImage2D, (.makes = KIND_IMAGE, .explain = explain_image), \
      CONTEXT, MEMORY_FLAGS, IMAGE_FORMAT, SIZE(image_width), SIZE(image_height), \
      SIZE(image_row_pitch), HOST_PTR) \
    X(MAKER(cl_mem), clCreateImage3D, (.makes = KIND_IMAGE, .explain = explain_image), \
      CONTEXT, MEMORY_FLAGS, IMAGE_FORMAT, SIZE(image_width), SIZE(image_height), \
      SIZE(image_depth), SIZE(image_row_pitch), SIZE(image_slice_pitch), HOST_PTR) \
    X(MAKER(cl_mem), clCreatePipe, (.makes = KIND_PIPE, .explain = explain_pipe), \
      CONTEXT, MEMORY_FLAGS, UINT(pipe_packet_size), UINT(pipe_max_packets), \
      MAYBE(const cl_pipe_properties *, properties)) \
    X(QUERY, clGetSupportedImageFormats, (.explain = explain_image_formats), \
      CONTEXT, MEMORY_FLAGS, CONSTANT(image_type), \
      RESULTS(num_entries, cl_image_format *, NONE, image_formats, num_image_formats)) \
    X(STATUS, clRetainMemObject, (RETAINS), MEMORY) \
    X(STATUS, clReleaseMemObject, (RELEASES), MEMORY) \
    X(QUERY, clGetMemObjectInfo, (), MEMORY, INFO) \
    X(QUERY, clGetImageInfo, (), IMAGE(image), INFO) \
    X(QUERY, clGetPipeInfo, (), HANDLE(cl_mem, PIPE, pipe), INFO) \
    X(STATUS, clSetMemObjectDestructorCallback, (), MEMORY, NEEDED_NOTIFY(memory_destructor)) \
    X(MAKER(cl_sampler), clCreateSampler, (.makes = KIND_SAMPLER, .explain = explain_sampler), \
      CONTEXT, UINT(normalized_coords), CONSTANT(addressing_mode), CONSTANT(filter_mode)) \
    X(MAKER(cl_sampler), clCreateSamplerWithProperties, \
      (.makes = KIND_SAMPLER, .explain = explain_sampler_properties), \
      CONTEXT, MAYBE(const cl_sampler_properties *, sampler_properties)) \
    X(STATUS, clRetainSampler, (RETAINS), SAMPLER) \
    X(STATUS, clReleaseSampler, (RELEASES), SAMPLER) \
    X(QUERY, clGetSamplerInfo, (), SAMPLER, INFO)

#define TRANSFER_CALLS(X) \
    X(STATUS, clEnqueueReadBuffer, (.explain = explain_read), \
      QUEUE, BUFFER(buffer), BLOCKING, SIZE(offset), SIZE(size), NEEDED(void *, ptr), WAIT_LIST) \
    X(STATUS, clEnqueueWriteBuffer, (.explain = explain_write), \
      QUEUE, BUFFER(buffer), BLOCKING, SIZE(offset), SIZE(size), NEEDED(const void *, ptr), \
      WAIT_LIST) \
    X(STATUS, clEnqueueReadBufferRect, (.explain = explain_read), \
      QUEUE, HOST_RECTANGLE, NEEDED(void *, ptr), WAIT_LIST) \
    X(STATUS, clEnqueueWriteBufferRect, (.explain = explain_write), \
      QUEUE, HOST_RECTANGLE, NEEDED(const void *, ptr), WAIT_LIST) \
    X(STATUS, clEnqueueReadImage, (.explain = explain_read), \
      QUEUE, HOST_IMAGE, NEEDED(void *, ptr), WAIT_LIST) \
    X(STATUS, clEnqueueWriteImage, (.explain = explain_write), \
      QUEUE, HOST_IMAGE, NEEDED(const void *, ptr), WAIT_LIST) \
    X(STATUS, clEnqueueCopyBuffer, (.explain = explain_copy), QUEUE, COPY_BUFFER, WAIT_LIST) \
    X(STATUS, clEnqueueCopyBufferRect, (.explain = explain_copy_rectangle), \
      QUEUE, COPY_RECTANGLE, WAIT_LIST) \
    X(STATUS, clEnqueueCopyImage, (.explain = explain_copy_image), QUEUE, COPY_IMAGE, WAIT_LIST) \
    X(STATUS, clEnqueueCopyImageToBuffer, (.explain = explain_image_to_buffer), \
      QUEUE, COPY_IMAGE_TO_BUFFER, WAIT_LIST) \
    X(STATUS, clEnqueueCopyBufferToImage, (.explain = explain_buffer_to_image), \
      QUEUE, COPY_BUFFER_TO_IMAGE, WAIT_LIST) \
    X(STATUS, clEnqueueFillBuffer, (.explain = explain_fill), QUEUE, FILL_BUFFER, WAIT_LIST) \
    X(STATUS, clEnqueueFillImage, (.explain = explain_image_region), QUEUE, FILL_IMAGE, WAIT_LIST) \
    X(MAKER(void *), clEnqueueMapBuffer, (.after = track_map, .explain = explain_map), \
      QUEUE, BUFFER(buffer), BLOCKING, FLAGS(MAP, map_flags), SIZE(offset), SIZE(size), WAIT_LIST) \
    X(MAKER(void *), clEnqueueMapImage, (.after = track_map, .explain = explain_map), \
      QUEUE, IMAGE(image), BLOCKING, FLAGS(MAP, map_flags), TRIPLE(origin), TRIPLE(region), \
      NEEDED(size_t *, image_row_pitch), MAYBE(size_t *, image_slice_pitch), WAIT_LIST) \
    X(STATUS, clEnqueueUnmapMemObject, (.after = track_unmap, .explain = explain_unmap), \
      QUEUE, MEMORY, NEEDED(void *, mapped_ptr), WAIT_LIST) \
    X(STATUS, clEnqueueMigrateMemObjects, (), \
      QUEUE, LIST(num_mem_objects, const cl_mem *, MEMORY, mem_objects), FLAGS(MIGRATION, flags), \
      WAIT_LIST)

#define SVM_CALLS(X) \
    X(POINTER, clSVMAlloc, \
      (.makes = KIND_ALLOCATION, .no_code = true, .explain = explain_svm_allocation), \
      CONTEXT, MEMORY_FLAGS, SIZE(size), UINT(alignment)) \
    X(NOTHING, clSVMFree, (.before = track_before_release, .after = track_free), \
      CONTEXT, MAYBE(void *, svm_pointer)) \
    X(STATUS, clEnqueueSVMFree, \
      (.before = track_before_release, .after = track_enqueued_free, \
       .explain = explain_svm_pointers), \
      QUEUE, MAYBE_LIST(num_svm_pointers, void **, NONE, svm_pointers), \
      MAYBE(svm_destructor, pfn_free_func), MAYBE(void *, user_data), WAIT_LIST) \
    X(STATUS, clEnqueueSVMMemcpy, (.explain = explain_svm), QUEUE, BLOCKING, COPY_SVM, WAIT_LIST) \
    X(STATUS, clEnqueueSVMMemFill, (.explain = explain_svm), QUEUE, FILL_SVM(svm_ptr), WAIT_LIST) \
    X(STATUS, clEnqueueSVMMap, (.explain = explain_svm), \
      QUEUE, BLOCKING, FLAGS(MAP, map_flags), NEEDED(void *, svm_ptr), SIZE(size), WAIT_LIST) \
    X(STATUS, clEnqueueSVMUnmap, (.explain = explain_svm), \
      QUEUE, NEEDED(void *, svm_ptr), WAIT_LIST) \
    X(STATUS, clEnqueueSVMMigrateMem, (.explain = explain_svm_pointers), \
      QUEUE, LIST(num_svm_pointers, const void **, NONE, svm_pointers), \
      MAYBE(const size_t *, sizes), FLAGS(MIGRATION, flags), WAIT_LIST)

#define PROGRAM_CALLS(X) \
    X(MAKER(cl_program), clCreateProgramWithSource, \
      (.makes = KIND_PROGRAM, .explain = explain_source), \
      CONTEXT, LIST(count, const char **, NONE, strings), MAYBE(const size_t *, lengths)) \
    X(MAKER(cl_program), clCreateProgramWithBinary, \
      (.makes = KIND_PROGRAM, .refused = refused_binaries, .explain = explain_binaries), \
      CONTEXT, NEEDED_DEVICES(device_list), NEEDED(const size_t *, lengths), \
      NEEDED(const unsigned char **, binaries), MAYBE(cl_int *, binary_status)) \
    X(MAKER(cl_program), clCreateProgramWithBuiltInKernels, \
      (.makes = KIND_PROGRAM, .explain = explain_built_in_kernels), \
      CONTEXT, NEEDED_DEVICES(device_list), STRING(kernel_names)) \
    X(MAKER(cl_program), clCreateProgramWithIL, (.makes = KIND_PROGRAM, .explain = explain_il), \
      CONTEXT, NEEDED(const void *, il), SIZE(length)) \
    X(STATUS, clBuildProgram, (.refused = refused_build, .explain = explain_build), \
      PROGRAM, DEVICE_LIST, OPTIONS, NOTIFY(program_callback)) \
    X(STATUS, clCompileProgram, (.refused = refused_build, .explain = explain_compile), \
      PROGRAM, DEVICE_LIST, OPTIONS, \
      MAYBE_LIST(num_input_headers, const cl_program *, PROGRAM, input_headers), \
      MAYBE(const char **, header_include_names), NOTIFY(program_callback)) \
    X(MAKER(cl_program), clLinkProgram, (.makes = KIND_PROGRAM, .explain = explain_link), \
      CONTEXT, DEVICE_LIST, OPTIONS, \
      LIST(num_input_programs, const cl_program *, PROGRAM, input_programs), \
      NOTIFY(program_callback)) \
    X(STATUS, clSetProgramReleaseCallback, (.explain = explain_release_callback), \
      PROGRAM, NEEDED_NOTIFY(program_callback)) \
    X(STATUS, clSetProgramSpecializationConstant, (.explain = explain_specialization), \
      PROGRAM, UINT(spec_id), SIZE(spec_size), NEEDED(const void *, spec_value)) \
    X(STATUS, clRetainProgram, (RETAINS), PROGRAM) \
    X(STATUS, clReleaseProgram, (RELEASES), PROGRAM) \
    X(QUERY, clGetProgramInfo, (.explain = explain_program_info), PROGRAM, INFO) \
    X(QUERY, clGetProgramBuildInfo, (.explain = explain_program_info), PROGRAM, DEVICE, INFO)

#define KERNEL_CALLS(X) \
    X(MAKER(cl_kernel), clCreateKernel, (.makes = KIND_KERNEL, .explain = explain_kernel), \
      PROGRAM, STRING(kernel_name)) \
    X(STATUS, clCreateKernelsInProgram, (LISTS, .explain = explain_kernels), \
      PROGRAM, RESULTS(num_kernels, cl_kernel *, KERNEL, kernels, num_kernels_ret)) \
    X(MAKER(cl_kernel), clCloneKernel, (.makes = KIND_KERNEL, .after = track_clone), KERNEL) \
    X(STATUS, clRetainKernel, (RETAINS), KERNEL) \
    X(STATUS, clReleaseKernel, (RELEASES), KERNEL) \
    X(STATUS, clSetKernelArg, (.sets_argument = true, .explain = explain_argument), \
      KERNEL, UINT(arg_index), SIZE(arg_size), MAYBE(const void *, arg_value)) \
    X(STATUS, clSetKernelArgSVMPointer, (.sets_argument = true, .explain = explain_svm_argument), \
      KERNEL, UINT(arg_index), MAYBE(const void *, arg_value)) \
    X(STATUS, clSetKernelExecInfo, (.explain = explain_exec_info), \
      KERNEL, CONSTANT(param_name), SIZE(param_value_size), NEEDED(const void *, param_value)) \
    X(QUERY, clGetKernelInfo, (), KERNEL, INFO) \
    X(QUERY, clGetKernelArgInfo, (.explain = explain_argument_info), \
      KERNEL, UINT(arg_index), INFO) \
    X(QUERY, clGetKernelWorkGroupInfo, (.explain = explain_work_group_info), \
      KERNEL, MAYBE_DEVICE, INFO) \
    X(QUERY, clGetKernelSubGroupInfo, (.explain = explain_sub_group_info), SUB_GROUP_INFO) \
    X(QUERY, clGetKernelSubGroupInfoKHR, (.explain = explain_sub_group_info), SUB_GROUP_INFO) \
    X(STATUS, clEnqueueNDRangeKernel, (.launches = true, .explain = explain_launch), \
      QUEUE, LAUNCH, WAIT_LIST) \
    X(STATUS, clEnqueueTask, (.launches = true, .explain = explain_launch), \
      QUEUE, KERNEL, WAIT_LIST) \
    X(STATUS, clEnqueueNativeKernel, (.explain = explain_native_kernel), \
      QUEUE, NEEDED(native_kernel, user_func), MAYBE(void *, args), SIZE(cb_args), \
      MAYBE_LIST(num_mem_objects, const cl_mem *, BUFFER, mem_list), \
      MAYBE(const void **, args_mem_loc), WAIT_LIST)

#define EVENT_CALLS(X) \
    X(MAKER(cl_event), clCreateUserEvent, (.makes = KIND_EVENT, .makes_user_event = true), CONTEXT) \
    X(STATUS, clSetUserEventStatus, \
      (.before = waiters_before_user_status, .after = waiters_user_status_set, \
       .explain = explain_user_status), \
      EVENT, INT(execution_status)) \
    X(STATUS, clSetEventCallback, \
      (.before = commands_before_callback, .undo = commands_callback_failed, \
       .explain = explain_event_callback), \
      EVENT, INT(command_exec_callback_type), NEEDED_NOTIFY(event_callback)) \
    X(STATUS, clWaitForEvents, (.after = commands_awaited), \
      LIST(num_events, const cl_event *, EVENT, event_list)) \
    X(STATUS, clRetainEvent, (RETAINS), EVENT) \
    X(STATUS, clReleaseEvent, (RELEASES), EVENT) \
    X(QUERY, clGetEventInfo, (.after = commands_event_info), EVENT, INFO) \
    X(QUERY, clGetEventProfilingInfo, (.explain = explain_profiling), EVENT, INFO) \
    X(STATUS, clEnqueueMarker, (), QUEUE, EVENT_RESULT(true)) \
    X(STATUS, clEnqueueMarkerWithWaitList, (), QUEUE, WAIT_LIST) \
    X(STATUS, clEnqueueBarrier, (), QUEUE) \
    X(STATUS, clEnqueueBarrierWithWaitList, (), QUEUE, WAIT_LIST) \
    X(STATUS, clEnqueueWaitForEvents, (), \
      QUEUE, LIST(num_events, const cl_event *, EVENT, event_list))

#define SHARES .explain = explain_gl_sharing
#define SHARING_CALLS(X) \
    X(MAKER(cl_mem), clCreateFromGLBuffer, (.makes = KIND_BUFFER, SHARES), \
      CONTEXT, MEMORY_FLAGS, UINT(bufobj)) \
    X(MAKER(cl_mem), clCreateFromGLTexture, (.makes = KIND_IMAGE, SHARES), GL_TEXTURE) \
    X(MAKER(cl_mem), clCreateFromGLTexture2D, (.makes = KIND_IMAGE, SHARES), GL_TEXTURE) \
    X(MAKER(cl_mem), clCreateFromGLTexture3D, (.makes = KIND_IMAGE, SHARES), GL_TEXTURE) \
    X(MAKER(cl_mem), clCreateFromGLRenderbuffer, (.makes = KIND_IMAGE, SHARES), \
      CONTEXT, MEMORY_FLAGS, UINT(renderbuffer)) \
    X(MAKER(cl_event), clCreateEventFromGLsyncKHR, (.makes = KIND_EVENT, SHARES), \
      CONTEXT, NEEDED(cl_GLsync, sync)) \
    X(QUERY, clGetGLObjectInfo, (SHARES), \
      MEMORY, MAYBE(cl_gl_object_type *, gl_object_type), MAYBE(cl_GLuint *, gl_object_name)) \
    X(QUERY, clGetGLTextureInfo, (SHARES), MEMORY, INFO) \
    X(QUERY, clGetGLContextInfoKHR, (.after = track_gl_devices, .explain = explain_context), \
      NEEDED(const cl_context_properties *, properties), INFO) \
    X(STATUS, clEnqueueAcquireGLObjects, (SHARES), QUEUE, SHARED_OBJECTS, WAIT_LIST) \
    X(STATUS, clEnqueueReleaseGLObjects, (SHARES), QUEUE, SHARED_OBJECTS, WAIT_LIST) \
    X(MAKER(cl_mem), clCreateFromEGLImageKHR, (.makes = KIND_IMAGE), \
      CONTEXT, MAYBE(CLeglDisplayKHR, display), NEEDED(CLeglImageKHR, image), MEMORY_FLAGS, \
      MAYBE(const cl_egl_image_properties_khr *, properties)) \
    X(MAKER(cl_event), clCreateEventFromEGLSyncKHR, (.makes = KIND_EVENT), \
      CONTEXT, NEEDED(CLeglSyncKHR, sync), MAYBE(CLeglDisplayKHR, display)) \
    X(STATUS, clEnqueueAcquireEGLObjectsKHR, (), QUEUE, SHARED_OBJECTS, WAIT_LIST) \
    X(STATUS, clEnqueueReleaseEGLObjectsKHR, (), QUEUE, SHARED_OBJECTS, WAIT_LIST)
/* clang-format on */

#endif

/* The extension functions that programs reach by address. wrapper.h says what a row means. */
#ifndef ADAPTERS_OPENCL_LAYER_EXTENSION_CALLS_H
#define ADAPTERS_OPENCL_LAYER_EXTENSION_CALLS_H

#include "parameters.h"

#define PROPERTIES MAYBE(const cl_properties *, properties)
#define USM_REQUEST PROPERTIES, SIZE(size), UINT(alignment)
#define ALLOCATES .makes = KIND_ALLOCATION, .explain = explain_usm_allocation
#define FREES .before = track_before_release, .after = track_free, .explain = explain_usm_free

#define COMMAND_BUFFER HANDLE(cl_command_buffer_khr, COMMAND_BUFFER, command_buffer)
#define RECORDER COMMAND_BUFFER, MAYBE_HANDLE(cl_command_queue, QUEUE, command_queue)
#define RECORDER_WITH_PROPERTIES RECORDER, PROPERTIES
#define SYNC_POINTS \
    MAYBE_LIST(num_sync_points_in_wait_list, const cl_sync_point_khr *, NONE, \
               sync_point_wait_list), \
        MAYBE(cl_sync_point_khr *, sync_point), MAYBE(void *, mutable_handle)
#define RECORDS(explainer) (.after = track_recorded, .explain = (explainer))

/* clang-format off */
#define EXTENSION_CALLS(X) \
    X(MAKER(void *), clHostMemAllocINTEL, (ALLOCATES), CONTEXT, USM_REQUEST) \
    X(MAKER(void *), clDeviceMemAllocINTEL, (ALLOCATES), CONTEXT, DEVICE, USM_REQUEST) \
    X(MAKER(void *), clSharedMemAllocINTEL, (ALLOCATES), CONTEXT, MAYBE_DEVICE, USM_REQUEST) \
    X(STATUS, clMemFreeINTEL, (FREES), CONTEXT, MAYBE(void *, ptr)) \
    X(STATUS, clMemBlockingFreeINTEL, (FREES), CONTEXT, MAYBE(void *, ptr)) \
    X(QUERY, clGetMemAllocInfoINTEL, (), CONTEXT, MAYBE(const void *, ptr), INFO) \
    X(STATUS, clSetKernelArgMemPointerINTEL, \
      (.sets_argument = true, .explain = explain_pointer_argument), \
      KERNEL, UINT(arg_index), MAYBE(const void *, arg_value)) \
    X(STATUS, clEnqueueMemFillINTEL, (.explain = explain_usm), \
      QUEUE, FILL_SVM(dst_ptr), WAIT_LIST) \
    X(STATUS, clEnqueueMemsetINTEL, (.explain = explain_usm), \
      QUEUE, NEEDED(void *, dst_ptr), INT(value), SIZE(size), WAIT_LIST) \
    X(STATUS, clEnqueueMemcpyINTEL, (.explain = explain_usm), \
      QUEUE, BLOCKING, COPY_SVM, WAIT_LIST) \
    X(STATUS, clEnqueueMemAdviseINTEL, (.explain = explain_usm), \
      QUEUE, NEEDED(const void *, ptr), SIZE(size), UINT(advice), WAIT_LIST) \
    X(STATUS, clEnqueueMigrateMemINTEL, (.explain = explain_usm), \
      QUEUE, NEEDED(const void *, ptr), SIZE(size), FLAGS(MIGRATION, flags), WAIT_LIST) \
    X(MAKER(cl_mem), clCreateBufferWithPropertiesINTEL, \
      (.makes = KIND_BUFFER, .explain = explain_buffer), \
      CONTEXT, PROPERTIES, MEMORY_FLAGS, SIZE(size), HOST_PTR) \
    X(MAKER(cl_program), clCreateProgramWithILKHR, (.makes = KIND_PROGRAM, .explain = explain_il), \
      CONTEXT, NEEDED(const void *, il), SIZE(length)) \
    X(MAKER(cl_command_queue), clCreateCommandQueueWithPropertiesKHR, \
      (.makes = KIND_QUEUE, .explain = explain_queue_properties), CONTEXT, DEVICE, PROPERTIES) \
    X(MAKER(cl_command_buffer_khr), clCreateCommandBufferKHR, \
      (.makes = KIND_COMMAND_BUFFER, .explain = explain_command_buffer), \
      LIST(num_queues, const cl_command_queue *, QUEUE, queues), PROPERTIES) \
    X(STATUS, clRetainCommandBufferKHR, (RETAINS), COMMAND_BUFFER) \
    X(STATUS, clReleaseCommandBufferKHR, (RELEASES), COMMAND_BUFFER) \
    X(STATUS, clFinalizeCommandBufferKHR, \
      (.after = track_finalized, .explain = explain_recording), COMMAND_BUFFER) \
    X(STATUS, clEnqueueCommandBufferKHR, (.explain = explain_replay), \
      MAYBE_LIST(num_queues, cl_command_queue *, QUEUE, queues), COMMAND_BUFFER, WAIT_LIST) \
    X(QUERY, clGetCommandBufferInfoKHR, (), COMMAND_BUFFER, INFO) \
    X(STATUS, clCommandNDRangeKernelKHR, RECORDS(explain_launch), \
      RECORDER_WITH_PROPERTIES, LAUNCH, SYNC_POINTS)

/* Version 0.9.5 of cl_khr_command_buffer gave these a further parameter, and kept their names.
 * `FIRST` is RECORDER or RECORDER_WITH_PROPERTIES. */
#define RECORDING_CALLS(X, FIRST) \
    X(STATUS, clCommandBarrierWithWaitListKHR, RECORDS(NULL), FIRST, SYNC_POINTS) \
    X(STATUS, clCommandCopyBufferKHR, RECORDS(explain_copy), FIRST, COPY_BUFFER, SYNC_POINTS) \
    X(STATUS, clCommandCopyBufferRectKHR, RECORDS(explain_copy_rectangle), \
      FIRST, COPY_RECTANGLE, SYNC_POINTS) \
    X(STATUS, clCommandCopyBufferToImageKHR, RECORDS(explain_buffer_to_image), \
      FIRST, COPY_BUFFER_TO_IMAGE, SYNC_POINTS) \
    X(STATUS, clCommandCopyImageKHR, RECORDS(explain_copy_image), FIRST, COPY_IMAGE, SYNC_POINTS) \
    X(STATUS, clCommandCopyImageToBufferKHR, RECORDS(explain_image_to_buffer), \
      FIRST, COPY_IMAGE_TO_BUFFER, SYNC_POINTS) \
    X(STATUS, clCommandFillBufferKHR, RECORDS(explain_fill), FIRST, FILL_BUFFER, SYNC_POINTS) \
    X(STATUS, clCommandFillImageKHR, RECORDS(explain_image_region), \
      FIRST, FILL_IMAGE, SYNC_POINTS) \
    X(STATUS, clCommandSVMMemcpyKHR, RECORDS(explain_svm), FIRST, COPY_SVM, SYNC_POINTS) \
    X(STATUS, clCommandSVMMemFillKHR, RECORDS(explain_svm), FIRST, FILL_SVM(svm_ptr), SYNC_POINTS)
/* clang-format on */

#endif

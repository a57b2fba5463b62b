/* Saying why a call failed. Nothing here runs until one has. */
#ifndef ADAPTERS_OPENCL_EXPLAIN_EXPLAIN_H
#define ADAPTERS_OPENCL_EXPLAIN_EXPLAIN_H

#include "base/text.h"
#include "opencl/layer/call.h"

/* Each of these records a failure. */
void explain_call(const struct call *call);
/* The call succeeded, but learnt that a command did not. */
void explain_ended_command(const struct call *call, cl_command_queue queue,
                           const struct command *command, cl_int gate_status);
void explain_polled(const struct call *call, const struct tracked *event, cl_int status);
void explain_failed_launch(const struct call *call, cl_platform_id platform,
                           const struct command *launch, cl_int code);

/* These append, and work with no layer too. */
void tell_why_no_platform(struct text *text);
void tell_all_devices(struct text *text);
/* Returns the program's platform. */
cl_platform_id tell_build_logs(struct text *text, cl_program program);

/* The checks of particular calls, for struct entry. Those that follow from a parameter's role are
 * made for every call. */
typedef void explainer(struct why *why);

/* devices.c */
explainer explain_device_type, explain_partition, explain_timer, explain_context,
    explain_gl_sharing;
/* queues.c */
explainer explain_queue_flags, explain_queue_properties, explain_default_queue, explain_queue_info;
/* buffers.c */
explainer explain_buffer, explain_sub_buffer, explain_pipe;
/* images.c */
explainer explain_image, explain_image_formats;
/* samplers.c */
explainer explain_sampler, explain_sampler_properties;
/* transfers.c */
explainer explain_read, explain_write, explain_copy, explain_fill, explain_map, explain_unmap;
/* rectangles.c */
explainer explain_copy_rectangle;
/* image_regions.c */
explainer explain_image_region, explain_copy_image, explain_image_to_buffer,
    explain_buffer_to_image;
/* allocations.c */
explainer explain_svm_allocation, explain_svm, explain_svm_pointers, explain_usm_allocation,
    explain_usm, explain_usm_free;
/* programs.c */
explainer explain_source, explain_binaries, explain_built_in_kernels, explain_il,
    explain_release_callback, explain_specialization, explain_program_info;
/* builds.c */
explainer explain_build, explain_compile, explain_link;
/* kernels.c */
explainer explain_kernel, explain_kernels, explain_exec_info, explain_work_group_info,
    explain_sub_group_info;
/* kernel_arguments.c */
explainer explain_argument, explain_svm_argument, explain_pointer_argument, explain_argument_info;
/* launches.c */
explainer explain_launch, explain_native_kernel;
/* events.c */
explainer explain_user_status, explain_event_callback, explain_profiling;
/* command_buffers.c */
explainer explain_command_buffer, explain_recording, explain_replay;

#endif

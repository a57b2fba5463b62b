/* Commands that fail after the call that enqueued them has returned. */
#ifndef ADAPTERS_OPENCL_STATE_LATE_FAILURES_H
#define ADAPTERS_OPENCL_STATE_LATE_FAILURES_H

#include "base/text.h"
#include "tracked.h"

void tell_command(struct text *text, const struct command *command);
void tell_failed_event(struct text *text, const struct tracked *event, cl_int status);

/* `call` succeeded, but learnt that a command did not. Each of these records that. */
void report_ended_command(const struct call *call, cl_command_queue queue,
                          const struct command *command, cl_int gate_status);
void report_polled_failure(const struct call *call, const struct tracked *event, cl_int status);
void report_failed_launch(const struct call *call, cl_platform_id platform,
                          const struct command *launch, cl_int code);

#endif

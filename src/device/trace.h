/* What a drain does with a trace. */
#ifndef DEVICE_TRACE_H
#define DEVICE_TRACE_H

#include <urlast/device.h>

/* `event` is below URLAST_EVENT_COUNT, and `record` has URLAST_EVENT_WORDS words. */
void trace_add_event(ur_device_trace_t *trace, unsigned event, const uint64_t *record);
/* Marks any drops, writes everything out, and reports the trace's first failure. */
ur_result_t trace_end_drain(ur_device_trace_t *trace, ur_platform_handle_t platform,
                            uint64_t dropped_events);

#endif

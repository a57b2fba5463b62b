/* Keeps the table of objects in step with the calls that succeed. */
#ifndef ADAPTERS_OPENCL_STATE_TRACK_H
#define ADAPTERS_OPENCL_STATE_TRACK_H

#include "opencl/layer/call.h"

void track_made(const struct call *call, void *handle, enum kind kind);

/* Hooks for struct entry. */
void track_before_results(struct call *call);
void track_results(struct call *call);
void track_before_device_list(struct call *call);
void track_device_list(struct call *call);
void track_device_list_failed(struct call *call);
void track_before_context_from_type(struct call *call);
void track_context_from_type(struct call *call);
void track_gl_devices(struct call *call);
void track_queue_properties(struct call *call);
void track_clone(struct call *call);
void track_retain(struct call *call);
void track_before_release(struct call *call);
void track_release(struct call *call);
void track_free(struct call *call);
void track_enqueued_free(struct call *call);
void track_map(struct call *call);
void track_unmap(struct call *call);
void track_recorded(struct call *call);
void track_finalized(struct call *call);

#endif

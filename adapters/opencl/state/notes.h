/* Short texts kept for a later failure: what drivers tell a context's callback, and why a call
 * returned no handle. */
#ifndef ADAPTERS_OPENCL_STATE_NOTES_H
#define ADAPTERS_OPENCL_STATE_NOTES_H

#include "base/text.h"
#include "opencl/layer/call.h"

/* A `before` hook that puts a listener in front of the context's callback. */
void notes_listen(struct call *call);
/* Appends and forgets what drivers have just said on this thread; with `late`, on any thread. */
void notes_take_driver_text(struct text *text, bool late);

/* Whether every context callback has a listener, which keeps urlast's own failures from it. */
bool notes_all_callbacks_filtered(void);

/* Remembers the failure, if the call was to give the program a handle. */
void notes_add_null_result(const struct call *call, const char *detail);
/* Appends the last such failure for that kind of handle, if it was on this thread. */
void notes_tell_null_result(struct text *text, enum kind kind);

extern HIDDEN _Atomic bool notes_has_null_result[KIND_COUNT];

/* A call has given the program a handle of that kind, so it may have dealt with the failure. */
static inline void notes_forget_null_result(enum kind kind)
{
    if (UNLIKELY(LOAD_RELAXED(notes_has_null_result[kind])))
        notes_has_null_result[kind] = false;
}

#endif

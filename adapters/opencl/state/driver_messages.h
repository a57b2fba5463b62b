/* What drivers tell a context's callback, kept for the failure that follows. */
#ifndef ADAPTERS_OPENCL_STATE_DRIVER_MESSAGES_H
#define ADAPTERS_OPENCL_STATE_DRIVER_MESSAGES_H

#include "base/text.h"
#include "opencl/api/parameters.h"

/* Replaces a new context's callback with a listener, which passes each message on to it. */
void driver_messages_listen(context_callback *notify, const void *user_data);
/* Appends and forgets what drivers have just said on this thread; with `late`, on any thread. */
void driver_messages_take(struct text *text, bool late);
/* Whether every context callback has a listener, which keeps urlast's own failures from it. */
bool driver_messages_are_filtered(void);

#endif

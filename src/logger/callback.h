/* Each logger's callback, which may be swapped while other threads are in it. */
#ifndef LOGGER_CALLBACK_H
#define LOGGER_CALLBACK_H

#include "base/base.h"

struct slot_range {
    unsigned first, end;
};

/* Gives every logger in the range the callback, or none of them if memory runs out. `*ticket` is
 * for callback_wait. */
bool callback_set(struct slot_range slots, ur_logger_callback_t function, void *user_data,
                  ur_logger_level_t level, uint64_t *ticket);
/* Returns once no callback replaced up to `ticket` is running; at once from inside a callback. */
void callback_wait(struct slot_range slots, uint64_t ticket);
void callback_set_level(struct slot_range slots, ur_logger_level_t level);
int callback_level(unsigned slot);

void callback_call(unsigned slot, ur_logger_level_t level, const char *message);

#endif

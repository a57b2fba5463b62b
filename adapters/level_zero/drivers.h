/* The drivers, which are the platforms, and which of them each object was made from. */
#ifndef ADAPTERS_LEVEL_ZERO_DRIVERS_H
#define ADAPTERS_LEVEL_ZERO_DRIVERS_H

#include "level_zero/level_zero.h"

enum { MOST_DRIVERS = 32 };

/* Set while this thread makes calls of urlast's own, which the tracer passes over. */
extern HIDDEN THREAD_LOCAL bool drivers_probing;

/* Asks the loader for its drivers, without starting it. Returns its code. */
int drivers_refresh(void);
/* Notes the drivers that a successful zeDriverGet or zeInitDrivers gave. */
void drivers_note(const uint32_t *count, const ze_handle *handles);
size_t drivers_count(void);
ze_handle drivers_at(size_t index);

/* The driver of a call's first argument, which is never dereferenced; NULL if that is unknown. */
ze_handle drivers_owner(const struct call *call);
/* Whether the function makes objects, which drivers_adopt notes after a success. */
bool drivers_can_adopt(const struct function *function);
void drivers_adopt(const struct call *call);
void drivers_forget(const struct call *call);

#endif

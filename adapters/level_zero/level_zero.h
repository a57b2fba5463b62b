/* What the parts of the level_zero adapter share. */
#ifndef ADAPTERS_LEVEL_ZERO_LEVEL_ZERO_H
#define ADAPTERS_LEVEL_ZERO_LEVEL_ZERO_H

#include "common/backend.h"
#include "elf/library.h"

#define ZE_LOADER "libze_loader.so.1"

enum { ZE_UNINITIALIZED = 0x78000001 };

/* tables.c */
extern const ur_code_set_t level_zero_codes;
extern const struct call_shape level_zero_shapes[];

/* adapter.c */
bool level_zero_is_captured(const char *name);

/* drivers.c: the drivers, which are the platforms, and the objects made from each */
enum { MOST_DRIVERS = 32 };
/* Asks the loader for its drivers, without starting it. Returns its code. */
int drivers_refresh(void);
/* Notes the drivers that a successful zeDriverGet or zeInitDrivers gave. */
void drivers_note(const struct arguments *arguments);
size_t drivers_count(void);
void *drivers_at(size_t index);
/* Returns the driver of a handle, which is never dereferenced, or NULL if that is unknown. */
void *drivers_owner(const void *handle);
/* Notes the handles that a successful call made from its first argument. */
void drivers_adopt(const struct arguments *arguments);
void drivers_forget(const void *handle);

/* explain.c */
void level_zero_explain(struct report *report);

/* tracer.c */
/* Starts the tracer, once. The loader must be initialized. */
void tracer_start(bool layer_is_on);
/* Notes that the program has taken one of the loader's tables, whose calls only a tracer sees. */
void tracer_need(void);
/* Says whether the tracer has just recorded this thread's failure of `name`. */
bool tracer_saw(const char *name);
/* The tracer passes over this thread's calls while it is muted. Returns the state before. */
bool tracer_mute(bool muted);

#endif

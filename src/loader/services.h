/* What the loader lends to adapters. */
#ifndef LOADER_SERVICES_H
#define LOADER_SERVICES_H

#include "base/text.h"

#include <urlast/adapter.h>

extern HIDDEN const ur_loader_services_t loader_services;

/* Appends "NAME (NUMBER)". `code` is NULL for a number that has no name. */
void services_append_code(struct text *message, const ur_code_t *code, int64_t native);

#endif

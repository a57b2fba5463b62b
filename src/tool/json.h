#ifndef TOOL_JSON_H
#define TOOL_JSON_H

#include "holdings.h"
#include "incident.h"
#include "stack.h"
#include "table.h"

/* Returns one line of JSON, without its newline, valid for any bytes. The caller frees it. */
char *json_line(const struct failure *failure, const struct stack *stack, bool with_backtrace);
/* The same for a row of a sweep. */
char *json_sweep_row(const struct row *row);
/* For a later verdict on failures of the process that sent `report`. */
char *json_verdict(const char *kind, const char *message, ur_severity_t severity,
                   const struct failure *report);
char *json_incident(struct incident *incident);
char *json_leak(const struct flight *flight, struct holdings *holdings, const struct holding *leak);

#endif

/* Running one row of a sweep: the program with one call failed, as often as a verdict needs. */
#ifndef TOOL_ROW_H
#define TOOL_ROW_H

#include "table.h"

/* `clean` is how the program ended with nothing injected. */
void row_prepare(char **program, double time_limit, const struct trial *clean);
/* Fills in the row. Returns the signal that interrupted it, or 0. */
int row_run(struct row *row);

#endif

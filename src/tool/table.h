/* The results of a sweep. */
#ifndef TOOL_TABLE_H
#define TOOL_TABLE_H

#include "outcome.h"

struct row {
    char *rule;
    char *spare_rule; /* names the process another way, in case the first fails to; or NULL */
    char *site;       /* NULL if the call was not made */
    char *detail;
    enum outcome outcome;
};

/* Prints the rows on stdout, worst first, and then their totals. */
void table_print(const struct row *rows, size_t row_count, char *const *command);

#endif

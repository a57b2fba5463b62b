/* Finding the codes in a line from a log, an exception or a bug report. */
#ifndef TOOL_PASTED_H
#define TOOL_PASTED_H

#include "testing/catalog.h"

struct sighting {
    const struct catalog_entry *entry;
    const ur_code_t *code;
    const char *call; /* the function that gave the code; NULL if the line names none */
    bool is_guess;    /* it was a number, in a line that points to no backend */
};

typedef void (*pasted_visitor)(const struct sighting *sighting, void *data);

/* Accepts any bytes. A code may be visited more than once; a success never is. */
void pasted_find_codes(const struct catalog *catalog, const char *line, size_t length,
                       pasted_visitor visit, void *data);

#endif

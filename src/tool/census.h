/* The calls that each process of a sweep's clean run makes, as one row for each. */
#ifndef TOOL_CENSUS_H
#define TOOL_CENSUS_H

#include "table.h"

enum { CENSUS_MOST_ROWS = 100000 };

struct census {
    struct row *rows; /* in the order of the calls, with only their rules set */
    size_t row_count;
    bool has_too_many;
};

/* Answers a REPORT_CALL. At most `limit` calls of a function in one process get a row. */
struct report_reply census_count(const struct failure *call, int64_t limit);
/* Call before the processes' names are forgotten. */
struct census census_finish(void);

#endif

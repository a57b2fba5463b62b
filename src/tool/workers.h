/* Copies of the tool that run the rows of a sweep side by side. */
#ifndef TOOL_WORKERS_H
#define TOOL_WORKERS_H

#include "table.h"

enum { WORKERS_MOST = 1024 };

struct work {
    struct row *rows;
    size_t row_count;
    size_t worker_count;
    /* In a worker: fills in the row. Returns the signal that interrupted it, or 0. */
    int (*run_row)(struct row *row);
    /* In a worker that has no more rows. Returns false if its results cannot be trusted. */
    bool (*conclude)(void);
    /* In the tool, when it has got a row's result. */
    void (*on_result)(const struct row *row);
};

struct work_end {
    int interruption; /* a signal that the tool or a worker got, or 0 */
    bool has_failed;  /* a worker did, and has said why */
};

/* The tool must have one thread. A row that was not run keeps a NULL `detail`. */
struct work_end workers_run(const struct work *work);

#endif

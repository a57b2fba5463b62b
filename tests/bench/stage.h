/* What the core's benchmarks share. */
#ifndef TESTS_BENCH_STAGE_H
#define TESTS_BENCH_STAGE_H

#include "harness.h"

#include <urlast/adapter.h>

#define LITERAL "clEnqueueNDRangeKernel: the work-group size is not supported"
#define FORMATTED \
    "kernel '%s': global size %zu is not a multiple of local size %d", "clear_plane", turn, 96
#define FAILED UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE

/* An adapter of the benchmark's own, with one platform. */
extern ur_adapter_link_t stage;
extern ur_platform_handle_t platform;
void stage_start(void);

/* `length` printable bytes, kept until exit. */
const char *stage_text(size_t length);

void time_reporting(void);

#endif

/* The OpenCL API tests of piglit, which make mistakes on purpose. */
#include "support/suite.h"
#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>

TEST(piglit_runs_as_before_and_its_failures_get_causes)
{
    char *programs = run("ls /usr/lib/*/piglit/bin/cl-api-*").out;
    size_t count = 0, failures = 0, unexplained = 0;

    setenv("POCL_CACHE_DIR", build_path("tests/pocl-cache"), 1);
    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    for (char *program; (program = strsep(&programs, "\n")) && *program; count++) {
        struct outcome bare = run("%s", program);
        struct outcome watched = run("%s run --json %s -- %s", build_path("bin/urlast"),
                                     scratch_path("failures.json"), program);
        const char *report = read_file(scratch_path("failures.json"));

        ck_assert_msg(watched.status == bare.status && strcmp(watched.out, bare.out) == 0,
                      "%s ran differently", program);
        failures += count_of(report, "\n");
        unexplained += count_of(report, "no cause found in the arguments");
    }
    printf("piglit: %zu of %zu failures in %zu programs got a cause\n", failures - unexplained,
           failures, count);
    ck_assert_uint_gt(failures, 1000);
    ck_assert_uint_eq(unexplained, 0);
}
END_TEST

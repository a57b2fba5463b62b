/* The OpenCL API tests of piglit, which make mistakes on purpose. */
#include "support/suite.h"
#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>

/* Its output and status, without the addresses that differ between any two runs. */
static const char *output_of(const char *command)
{
    return run("{ %s; echo $?; } | sed -E 's/0x[0-9a-f]{8,}//g'", command).out;
}

TEST(piglit_runs_as_before_and_its_failures_get_causes)
{
    char *programs = run("ls /usr/lib/*/piglit/bin/cl-api-*").out;
    size_t count = 0, failures = 0, unexplained = 0;

    setenv("POCL_CACHE_DIR", build_path("tests/pocl-cache"), 1);
    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    /* Otherwise the size of the device follows the memory that is free. */
    setenv("POCL_MEMORY_LIMIT", "1", 1);
    for (char *program; (program = strsep(&programs, "\n")) && *program; count++) {
        const char *watched = output_of(format("%s run --json %s -- %s", build_path("bin/urlast"),
                                               scratch_path("failures.json"), program));
        const char *report = read_file(scratch_path("failures.json"));

        ck_assert_msg(strcmp(watched, output_of(program)) == 0, "%s ran differently", program);
        failures += count_of(report, "\n");
        unexplained += count_of(report, "no cause found in the arguments");
    }
    printf("piglit: %zu of %zu failures in %zu programs got a cause\n", failures - unexplained,
           failures, count);
    ck_assert_uint_gt(failures, 1000);
    ck_assert_uint_eq(unexplained, 0);
}
END_TEST

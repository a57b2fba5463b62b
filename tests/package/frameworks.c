/* The examples for other test frameworks. Each has one test that fails on purpose. */
#include "installed.h"

TEST(googletest_s_report_has_the_cause)
{
    use_install("archive");

    const char *out =
        output_of("c++ -Wall -Wextra -Werror examples/googletest.cpp -o $S/example -lOpenCL "
                  "$(pkg-config --cflags --libs urlast-testing gtest_main); "
                  "! $S/example --gtest_output=xml:$S/report.xml");

    assert_contains(out, "[  PASSED  ] 2 tests.\n[  FAILED  ] 1 test, listed below:\n"
                         "[  FAILED  ] Buffers.FailsOnPurpose\n");
    assert_contains(read_file(scratch_path("report.xml")),
                    "clCreateBuffer: CL_INVALID_BUFFER_SIZE (-61): size ");
}

TEST(pytest_s_report_has_the_cause_and_no_earlier_test_s)
{
    use_install("archive");

    const char *out = output_of("cp -R examples/pytest $S/tests; cd $S/tests; "
                                "! XDG_CACHE_HOME=$S /usr/bin/python3 -m pytest --tb=short");

    assert_contains(out, "1 failed, 2 passed");
    assert_contains(out, "- urlast -");
    assert_contains(out, "kernel 'idle': global size 100 is not a multiple of local size 7");
    assert_lacks(out, "clCreateBuffer");
}

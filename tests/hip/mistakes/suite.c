/* A program of hipcc's on AMD's real runtime: over the model, or on a GPU if that is asked for. */
#include "backends/explained.h"

#include <signal.h>
#include <stdlib.h>

static const char *const groups[] = {"allocations", "copies", "launches", "streams",
                                     "capture_survives"};

/* The model is preloaded, since a runtime from conda-forge would find its own copy first. */
static const char *device(const char *settings)
{
    if (getenv("RUN_ON_GPU"))
        return settings;
    return format("LD_PRELOAD=%s %s", build_path("tests/hsa-model/libhsa-runtime64.so.1"),
                  settings);
}

static const char *program(const char *group)
{
    return format("%s %s", getenv("MISTAKEN_PROGRAM"), group);
}

TEST_EACH(mistakes_are_explained, COUNT(groups))
{
    assert_mistakes_explained(device(""), program(groups[_i]));
}
END_TEST

TEST(each_device_has_its_own_memory_and_handles)
{
    if (getenv("RUN_ON_GPU"))
        skip_test("a test that needs two GPUs");
    assert_mistakes_explained(device("MODEL_DEVICES=2"), program("two_devices"));
}
END_TEST

static const char *report_of_fault(const char *settings, const char *options)
{
    struct outcome outcome =
        run_watched(device(format("MODEL_FAULT=stray %s", settings)), options, program("fault"));
    const char *line = strstr(outcome.err, "on line "),
               *report = strstr(outcome.err, "urlast: GPU memory fault");

    ck_assert_int_eq(outcome.status, 128 + SIGABRT);
    ck_assert_msg(line && report, "%.2000s", outcome.err);
    report = format("%.*s", (int)strcspn(report, "\n"), report);
    assert_contains(report,
                    format("program.hip:%ld)", strtol(line + strlen("on line "), NULL, 10)));
    assert_contains(report, "kernel 'stray");
    assert_lacks(report, "bounded");
    return report;
}

TEST(memory_fault_names_the_launches_and_the_nearest_allocation)
{
    const char *report = report_of_fault("MODEL_FAULT_OFFSET=2105344", "");

    assert_contains(report, "kernel 'fill");
    assert_contains(report, "8192 bytes past the end of the nearest allocation, 2097152 bytes");
}
END_TEST

TEST(memory_fault_finds_a_freed_allocation)
{
    assert_contains(report_of_fault("FREE_FIRST=1", ""), "already freed by hipFree");
}
END_TEST

TEST(sync_leaves_one_kernel_to_blame)
{
    assert_lacks(report_of_fault("MODEL_FAULT_OFFSET=2105344", "--sync"), "kernel 'fill");
}
END_TEST

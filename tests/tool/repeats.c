#include "tool.h"

#include <signal.h>
#include <sys/resource.h>

static const struct {
    const char *act;
    size_t shown;
} floods[] = {{"repeat", 1}, {"vary_numbers", 3}, {"vary_words", 20}};

static long largest_child_kilobytes(void)
{
    struct rusage usage;

    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss;
}

TEST_EACH(million_failures_take_a_few_lines_and_no_more_memory, COUNT(floods))
{
    int count = SANITIZED ? 20000 : 1000000;

    watch("", format("%s 100", floods[_i].act));

    long before = largest_child_kilobytes();
    char *err = watch("", format("%s %d", floods[_i].act, count)).err;

    ck_assert_uint_eq(count_of(err, "\n"), 2 * floods[_i].shown + 3);
    assert_contains(err, "urlast: repeats are counted, not shown: mock: ");
    assert_contains(err,
                    format("urlast: %d failures\n    %d x mock: UR_RESULT_ERROR_INVALID_SIZE at ",
                           count, count));
    ck_assert(SANITIZED || largest_child_kilobytes() < before + 2048);
}
END_TEST

TEST(kinds_past_the_limit_are_still_counted)
{
    char *err = watch("", "vary_codes 4200").err;

    ck_assert_uint_eq(count_of(err, "odd code"), 4096);
    assert_contains(err, "urlast: 4200 failures\n    104 x kinds past the first 4096\n");
    assert_contains(err, "    and 4092 more\n");
}
END_TEST

TEST(counts_survive_a_crash)
{
    struct outcome outcome = watch("", "crash 1000");

    assert_contains(outcome.err, "urlast: 1000 failures\n");
    ck_assert_int_eq(outcome.status, 128 + SIGKILL);
}
END_TEST

TEST(threads_and_processes_share_one_count)
{
    char *err = watch("", "threads_and_forks 500").err;

    ck_assert_uint_eq(count_of(err, "again"), 1);
    assert_contains(err, "urlast: 8000 failures\n");
}
END_TEST

#include "tool.h"

#include <signal.h>
#include <sys/resource.h>

static const struct {
    const char *act;
    size_t most_lines;
} floods[] = {{"repeat", 5}, {"vary_numbers", 45}, {"vary_words", 803}};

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

    ck_assert_uint_le(count_of(err, "\n"), floods[_i].most_lines);
    assert_contains(err, "urlast: repeats are counted, not shown: mock: ");
    assert_contains(err,
                    format("urlast: %d failures\n    %d x mock: UR_RESULT_ERROR_INVALID_SIZE at ",
                           count, count));
    ck_assert(SANITIZED || largest_child_kilobytes() < before + 2048);
}
END_TEST

static const int earlier_failures[] = {3, 20, 1000};

TEST_EACH(failure_that_differs_is_shown_however_many_came_first, 2 * COUNT(earlier_failures))
{
    int earlier = earlier_failures[_i / 2];
    char *err = watch(_i % 2 ? "--json /dev/null" : "", format("odd_one_out %d", earlier)).err;

    assert_contains(err, "size 123456789 is over 7\n");
    assert_contains(err, format("size %d is over 96\n", earlier + 1));
    assert_contains(err, format("size %d is under 7\n", earlier + 2));
    assert_contains(err, format("size %d is over 7\n", 2 * earlier + 3));
}
END_TEST

TEST(every_message_with_other_words_is_shown_once)
{
    ck_assert_uint_eq(count_of(watch("", "vary_words 1200").err, ": word "), 400);
}
END_TEST

TEST(kinds_past_the_limit_are_still_counted)
{
    char *err = watch("", "vary_codes 4200").err;

    ck_assert_uint_eq(count_of(err, "odd code"), 4096 + 1);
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

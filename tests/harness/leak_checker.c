/* The options in support/sanitizers.c, on a program that crashes gcc 12's checker without them. */
#include "support/suite.h"
#include "support/system.h"

static struct outcome check_for_leaks(const char *argument)
{
    const char *program = scratch_path("program");

    return run(
        "gcc -fsanitize=address tests/harness/programs/tls_at_page_start.c -o %s && %s %s %s",
        program, program, build_path("tests/libtls_holder.so"), argument);
}

TEST(thread_local_block_is_searched_wherever_it_lies)
{
    struct outcome outcome = check_for_leaks("");

    ck_assert_str_eq(outcome.err, "");
    ck_assert_int_eq(outcome.status, 0);
}

TEST(leaks_are_still_reported)
{
    struct outcome outcome = check_for_leaks("leak");

    assert_contains(outcome.err, "detected memory leaks");
    assert_lacks(outcome.err, " of 77 byte");
    ck_assert_int_ne(outcome.status, 0);
}

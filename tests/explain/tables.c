/* A mistake in a table of calls stops the build. */
#include "support/suite.h"
#include "support/system.h"

static struct outcome build(const char *rows)
{
    const char *table = scratch_path("calls.txt"), *output = scratch_path("calls");

    write_file(table, format("header \"explain/findings.h\"\nsection main\n%s\n", rows));
    return run("python3 -B adapters/generate/generate.py sample %s %s && "
               "cc -Werror -D_GNU_SOURCE -Iinclude -Isrc -Iadapters -fsyntax-only %s.c",
               table, output, output);
}

#define ROW "int make(size_t size [size], const char *name)\n    "

TEST(check_reads_typed_arguments)
{
    struct outcome outcome =
        build(ROW "check why_remark(why, \"%s %zu\", args->name, args->size);");

    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
}
END_TEST

static const char *const mistakes[][2] = {
    {ROW "check why_remark(why, \"%zu\", args->sise);", "sise"},
    {ROW "check why_remark(why, args->size);", "why_remark"},
    {"int make(size_t size [sise])", "ROLE_SISE"},
    {ROW "chek why_remark(why, \"\");", "calls.txt:3: 'chek why_remark(why, \"\");' begins with"},
    {"int make(size_t)", "calls.txt:3: 'size_t' is neither"},
    {"make", "calls.txt:3: expected a keyword"},
};

TEST_EACH(mistake_is_named, COUNT(mistakes))
{
    struct outcome outcome = build(mistakes[_i][0]);

    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, mistakes[_i][1]);
}
END_TEST

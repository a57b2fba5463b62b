/* mk/circles.py, on small made-up trees. */
#include "support/suite.h"
#include "support/system.h"

static void add(const char *path, const char *text)
{
    ck_assert_int_eq(run("mkdir -p $(dirname %s)", scratch_path(path)).status, 0);
    write_file(scratch_path(path), text);
}

/* Each line of `links` is one library's objects. */
static struct outcome find_circles(const char *kind, const char *links)
{
    return run("script=$PWD/mk/circles.py; cd %s; for file in $(find . -name '*.c'); do "
               "mkdir -p obj/${file%%/*}; gcc -w -Isrc -Iadapters -c $file -o obj/${file%%.c}.o; "
               "done; echo '%s' | python3 $script %s obj",
               scratch_path(""), links, kind);
}

#define CALLS(caller, callee) "void " callee "(void); void " caller "(void) { " callee "(); }\n"

TEST(folder_and_its_subfolder_may_not_include_each_other)
{
    add("adapters/a/top.c", "#include \"a/sub/low.h\"\n");
    add("adapters/a/top.h", "");
    add("adapters/a/sub/low.h", "");
    ck_assert_int_eq(find_circles("folders", "obj/adapters/a/top.o").status, 0);
    add("adapters/a/sub/low.h", "#include \"../top.h\"\n");

    struct outcome outcome = find_circles("folders", "obj/adapters/a/top.o");

    assert_contains(outcome.out, "need each other: adapters/a adapters/a/sub\n");
    assert_contains(outcome.out, "adapters/a/sub/low.h includes adapters/a/top.h\n");
    ck_assert_int_eq(outcome.status, 1);
}

TEST(circle_of_symbols_and_includes_through_three_folders_is_refused)
{
    add("src/a/a.c", CALLS("a", "b"));
    add("src/a/a.h", "");
    add("src/b/b.c", CALLS("b", "c"));
    add("adapters/c/c.c", "#include \"a/a.h\"\nvoid c(void) {}\n");

    struct outcome outcome =
        find_circles("folders", "obj/src/a/a.o obj/src/b/b.o\nobj/adapters/c/c.o");

    assert_contains(outcome.out, "need each other: adapters/c src/a src/b\n");
    assert_contains(outcome.out, "src/b/b.c uses c of adapters/c/c.c\n");
    ck_assert_int_eq(outcome.status, 1);
}

TEST(name_that_two_libraries_define_joins_neither_to_the_other)
{
    add("src/a/main.c", CALLS("a", "start"));
    add("src/a/start.c", "void start(void) {}\n");
    add("src/b/main.c", CALLS("b", "start"));
    add("src/b/start.c", "void start(void) {}\n");

    struct outcome outcome = find_circles(
        "folders", "obj/src/a/main.o obj/src/a/start.o\nobj/src/b/main.o obj/src/b/start.o");

    ck_assert_str_eq(outcome.out, "");
    ck_assert_int_eq(outcome.status, 0);
}

TEST(files_in_a_circle_are_listed_and_those_that_only_use_it_are_not)
{
    const char *link = "obj/src/a/one.o obj/src/a/two.o obj/src/a/user.o";

    add("src/a/one.c", CALLS("one", "two"));
    add("src/a/two.c", CALLS("two", "one"));
    add("src/a/user.c", CALLS("user", "one"));
    ck_assert_str_eq(find_circles("files", link).out,
                     "a circle of 2 files:\n    src/a/one.c\n    src/a/two.c\n"
                     "2 files lie in circles of symbols\n");
    ck_assert_int_eq(find_circles("folders", link).status, 0);
}

TEST(having_no_objects_to_look_at_is_no_pass)
{
    add("src/a/a.c", "");
    ck_assert_int_ne(find_circles("folders", "").status, 0);
}

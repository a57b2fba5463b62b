#include "sites.h"

#include <unistd.h>

static const char *const pythons[] = {
    "/usr/bin/python3",
    OPTIONAL "/python3.12/bin/python3",
    OPTIONAL "/python3.13/bin/python3",
    OPTIONAL "/python3.14/bin/python3",
    OPTIONAL "/python3.14t/bin/python3",
    OPTIONAL "/python3.15/bin/python3",
};

static char *watch(int version, const char *options, const char *arguments)
{
    if (access(pythons[version], X_OK) != 0)
        skip_test("this Python is missing; make deps-optional installs it");
    return in_scratch(format("{ [ -e libbackend.so ] || cc -shared -fPIC backend.c -o "
                             "libbackend.so $FLAGS; } && $URLAST run %s -- %s -I %s",
                             options, pythons[version], arguments));
}

static char *at(const char *function, const char *mark)
{
    return format("  at %s (%s", function, marked("script.py", mark));
}

TEST_EACH(site_is_the_script_s_line_with_or_without_the_gil, COUNT(pythons))
{
    char *err = watch(_i, "", "script.py direct");

    assert_contains(err, format("failure 1\n%s", at("direct", "released")));
    assert_contains(err, format("failure 2\n%s", at("direct", "held")));
    assert_contains(err, format("failure 3\n%s", at("direct.<locals>.<lambda>", "thread")));
    assert_contains(err, format("failure 4\n%s", at("direct.<locals>.<genexpr>", "generator")));
}
END_TEST

TEST_EACH(packages_and_the_code_they_generate_are_skipped, COUNT(pythons))
{
    char *err = watch(_i, "--backtrace", "script.py wrapped");

    assert_contains(err, format("%s    via call (%s  by <module> (%s", at("wrapped", "wrapped"),
                                marked("site-packages/wrapper.py", "call"),
                                marked("script.py", "module")));
    assert_contains(err, format("%s    via call_generated (", at("wrapped", "generated")));
}
END_TEST

TEST_EACH(repeats_are_counted_by_the_python_line, COUNT(pythons))
{
    char *err = watch(_i, "", "script.py repeated");

    ck_assert_uint_eq(count_of(err, "\n    500 x "), 2);
    assert_contains(err, at("repeated", "first"));
    assert_contains(err, at("repeated", "second"));
}
END_TEST

TEST_EACH(line_is_right_while_another_thread_runs, COUNT(pythons))
{
    char *err = watch(_i, "", "script.py contended");

    assert_contains(err, at("contended", "contended"));
    assert_contains(err, "\n    50 x ");
}
END_TEST

TEST_EACH(names_need_not_be_ascii, COUNT(pythons))
{
    static const char *const names[] = {"é.py", "😀.py"};

    for (size_t i = 0; i < COUNT(names); i++) {
        in_scratch(format("cp script.py %s", names[i]));
        assert_contains(
            watch(_i, "", format("%s größe_大小", names[i])),
            format("  at größe_大小 (%s%s", names[i], strchr(marked("script.py", "wide"), ':')));
    }
}
END_TEST

TEST_EACH(line_is_right_far_into_a_long_function, COUNT(pythons))
{
    write_file(
        scratch_path("long.py"),
        format("import ctypes\n%s%sfor _ in [0]:\n ctypes.CDLL('./libbackend.so').fail(\n%s1)",
               repeat("a = [len(__name__), 1]\n", 3000), repeat("\n", 5000), repeat("\n", 99)));
    assert_contains(watch(_i, "", "long.py"), "  at <module> (long.py:8003)\n");
}
END_TEST

TEST(command_line_is_the_user_s_code_and_json_has_the_wrapper)
{
    assert_contains(watch(0, "--json out.json",
                          "-c 'import ctypes, sys; sys.path.append(\"site-packages\")\n"
                          "import wrapper; wrapper.call(ctypes.CDLL(\"./libbackend.so\").fail)'"),
                    "  at <module> (<string>:2)\n");

    char *json = read_file(scratch_path("out.json"));

    assert_contains(json, "\"site\":{\"function\":\"<module>\",\"file\":\"<string>\",\"line\":2,");
    assert_contains(json, "\"via\":{\"function\":\"call\",");
}
END_TEST

TEST(user_s_own_extension_keeps_its_line)
{
    in_scratch("cc -g -shared -fPIC backend.c -o libbackend.so $FLAGS");
    assert_contains(watch(0, "", "script.py wrapped"), "  at fail (backend.c:6)\n");
}
END_TEST

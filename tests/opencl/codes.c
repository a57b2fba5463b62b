#include "opencl/codes.h"

#include "fixture.h"

static const ur_code_t *code_named(const char *name)
{
    for (size_t i = 0; i < OPENCL_CODE_COUNT; i++)
        if (strcmp(opencl_codes[i].name, name) == 0)
            return &opencl_codes[i];
    return NULL;
}

TEST(the_codes_are_those_of_the_headers)
{
    char *lines = run("sed -En 's/^#define +(CL_[A-Z0-9_]+) +(-[0-9]+|0).*/\\1 \\2/p' "
                      "/usr/include/CL/*.h | grep -E '^CL_SUCCESS|-' | sort -u | "
                      "grep -Ev '^CL_(FLT|DBL|HALF)_|LIST_END|^CL_BUILD_(NONE|ERROR|IN_PROGRESS)'")
                      .out;
    size_t count = 0;

    for (char *line; (line = strsep(&lines, "\n")) && *line; count++) {
        const char *name = strsep(&line, " ");
        const ur_code_t *code = code_named(name);

        ck_assert_msg(code, "%s is missing", name);
        ck_assert_int_eq(code->value, strtol(line, NULL, 10));
        ck_assert_int_eq(code->result == UR_RESULT_SUCCESS, code->value == 0);
        ck_assert_uint_gt(strlen(code->description), 10);
    }
    ck_assert_uint_eq(count, OPENCL_CODE_COUNT);
}
END_TEST
